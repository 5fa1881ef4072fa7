import { DAY, formatDuration } from '@tideline/core';
import { count, type Row } from '../harness/benchmark';
import { median } from '../harness/statistics';
import { EXCUSES } from './oracle/excuses';
import { type Judgement, type NeedlessPage, PROMISES } from './oracle/judgement';
import { ACTION_KINDS, HABITS } from './plan';

const MOST_FALSE_PAGES = 1;

type Figure = 'losses' | 'pages' | 'healthyReaderMs' | 'safeReplays';

/** The judgements of many worlds together. */
export class Tally {
  private readonly worlds = new Map<number, Judgement>();

  add(seed: number, judgement: Judgement): void {
    this.worlds.set(seed, judgement);
  }

  /** One line for each. */
  get breaches(): string[] {
    return [...this.worlds].flatMap(([seed, { breaches }]) =>
      breaches.map(({ promise, subject, what }) => `Seed ${seed}. ${promise}: ${subject}: ${what}`),
    );
  }

  /** A seed for each such page. */
  seedsWith(page: NeedlessPage['kind']): number[] {
    return [...this.worlds].flatMap(([seed, { needlessPages }]) =>
      needlessPages.filter(({ kind }) => kind === page).map(() => seed),
    );
  }

  /** How often each promise, excuse, action and habit came into play. */
  get counts(): [string, number][] {
    const judgements = [...this.worlds.values()];
    return [...PROMISES, ...EXCUSES, ...ACTION_KINDS, ...HABITS].map((name) => [
      name,
      judgements.reduce((sum, { counts }) => sum + (counts[name] ?? 0), 0),
    ]);
  }

  /** A world that never reaches a case proves nothing about it. */
  get neverReached(): string[] {
    return this.counts.flatMap(([name, times]) => (times === 0 ? name : []));
  }

  rows(): Row[] {
    const noticesMs = [...this.worlds.values()].flatMap((judgement) => judgement.noticesMs);
    const leastMs = noticesMs.reduce((least, ms) => Math.min(least, ms), Infinity);
    const readerDays = this.sum('healthyReaderMs') / DAY;
    const falsePages = this.seedsWith('false').length;
    const falseRate = (1000 * falsePages) / readerDays;
    const replaysPaged = this.seedsWith('replay').length;
    const row = (work: string, measured: string, target = '', met = true): Row => ({
      work,
      measured,
      baseline: '',
      target,
      met,
    });
    return [
      row('Worlds', count(this.worlds.size)),
      row('Promises broken', count(this.breaches.length), '0', this.breaches.length === 0),
      row('Readers that lost records', count(this.sum('losses'))),
      row('Pages about readers', count(this.sum('pages'))),
      row(
        'Notice, least and median',
        noticesMs.length > 0 ? `${formatDuration(leastMs)} and ${formatDuration(median(noticesMs))}` : 'none',
      ),
      row(
        'False pages per 1,000 healthy reader-days',
        `${falseRate.toFixed(2)} (${falsePages} in ${count(Math.round(readerDays))})`,
        `Under ${MOST_FALSE_PAGES}`,
        falseRate < MOST_FALSE_PAGES,
      ),
      row(
        'Pages for a reader without members behind aborted records',
        count(this.seedsWith('aborted').length),
      ),
      row(
        'Safe replays that paged',
        `${replaysPaged} of ${this.sum('safeReplays')}`,
        '0',
        replaysPaged === 0,
      ),
    ];
  }

  private sum(figure: Figure): number {
    return [...this.worlds.values()].reduce((total, judgement) => total + judgement[figure], 0);
  }
}

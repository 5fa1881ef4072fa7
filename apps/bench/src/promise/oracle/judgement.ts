import type { Excuse } from './excuses';

export const PROMISES = [
  'Warned first',
  'Every loss is kept',
  'Certain is certain',
  'Green is checked',
  'Recovered is recovered',
  'A decision covers what the person saw',
  'A page reaches someone',
] as const;
export type PromiseName = (typeof PROMISES)[number];

/** Checked in worlds of their own. */
export const PREVENTION_PROMISES = [
  'A safe cut loses nothing',
  'A remedy buys its time',
  'No hold fills a disk',
  'No release deletes unread data',
  'A hold keeps to its bounds',
  'Every raise is on record',
  'An undisturbed hold loses nothing and is undone',
] as const;
export type PreventionPromise = (typeof PREVENTION_PROMISES)[number];

export interface Breach {
  promise: PromiseName | PreventionPromise;
  at: number;
  subject: string;
  what: string;
}

/** What the oracle made of one world. Plain data, so that it can come from another process. */
export interface Judgement {
  breaches: Breach[];
  /** How often each promise was put to the test, each excuse was needed, and each action and habit came up. */
  counts: Record<string, number>;
  /** Readers that lost records, and pages about readers. */
  losses: number;
  pages: number;
  /** From a page to the first deletion that it warned of. */
  noticesMs: number[];
  healthyReaderMs: number;
  safeReplays: number;
  needlessPages: NeedlessPage[];
}

export interface NeedlessPage {
  at: number;
  subject: string;
  /** `aborted` is for a reader without members whose unread offsets were all aborted, which no request can show. */
  kind: 'false' | 'aborted' | 'replay';
}

export class Judge {
  readonly judgement: Judgement = {
    breaches: [],
    counts: {},
    losses: 0,
    pages: 0,
    noticesMs: [],
    healthyReaderMs: 0,
    safeReplays: 0,
    needlessPages: [],
  };

  count(name: string): void {
    this.judgement.counts[name] = (this.judgement.counts[name] ?? 0) + 1;
  }

  excuse(excuse: Excuse): void {
    this.count(excuse);
  }

  /** Only the first breach of a promise by a subject is kept: the rest follow from it. */
  expect(holds: boolean, breach: Breach): void {
    this.count(breach.promise);
    const { breaches } = this.judgement;
    if (
      holds ||
      breaches.some(({ promise, subject }) => promise === breach.promise && subject === breach.subject)
    )
      return;
    breaches.push(breach);
  }
}

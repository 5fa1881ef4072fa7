import type { Store } from '@tideline/store';
import { withVerdicts } from '../outputs';
import type { Poll, Sighting } from '../trace';
import { POLL_MS } from './shrink';

const NOT_SAVED: Sighting['verdict'] = { status: 'unknown', sentence: 'The poll was not saved.' };
/** A poll's requests are over by then. */
export const POLL_LASTS_MS = POLL_MS / 2;

/** Pairs the truth at the start of each poll with what Tideline then saved. */
export class PollRecord {
  readonly polls: Poll[] = [];
  /** Those that began half an interval late or more, which tells whether the machine kept up. */
  latePolls = 0;
  private open: Poll | null = null;

  constructor(private readonly store: Store) {}

  get latestAt(): number {
    return (this.open ?? this.polls.at(-1))?.at ?? -Infinity;
  }

  /** Polls never overlap, so the one before is over. */
  async begin(truth: Poll): Promise<void> {
    if (this.open && truth.at - this.open.at >= 1.5 * POLL_MS) this.latePolls += 1;
    await this.settle('keep');
    this.open = truth;
  }

  /** A fault that begins in the middle of a poll may have hidden these readers from it. */
  loseSight(isHidden: (sighting: Sighting) => boolean): void {
    if (!this.open || Date.now() - this.open.at > POLL_LASTS_MS) return;
    for (const sighting of this.open.sightings) sighting.visible &&= !isHidden(sighting);
  }

  giveUp(): void {
    if (!this.open) return;
    this.open.listedAllGroups = false;
    for (const sighting of this.open.sightings) sighting.visible = false;
  }

  /** A poll that could not be saved has still sent its alerts, but one that was cut off by a kill has not. */
  async settle(ifUnsaved: 'keep' | 'drop'): Promise<void> {
    const truth = this.open;
    if (!truth) return;
    this.open = null;
    const [report] = await this.store.current.report();
    // A poll that is turned away has ended by the time that the truth is taken.
    if (report && report.sampledAt > truth.at - (report.error === null ? 1 : POLL_MS / 2)) {
      this.polls.push(withVerdicts(truth, report));
    } else if (ifUnsaved === 'keep') {
      this.polls.push({
        ...truth,
        sightings: truth.sightings.map((one) => ({ ...one, verdict: NOT_SAVED })),
      });
    }
  }
}

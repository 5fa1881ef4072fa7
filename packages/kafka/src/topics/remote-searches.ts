import { SECOND, type TopicSnapshot } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import type { BrokerLink } from '../cluster/broker-link';
import type { Failure } from '../cluster/failure';
import { HELD_BACK } from '../cluster/quota';
import { TimeLimit } from '../cluster/time-limit';

/** Half of the threads with which a broker reads remote storage by default, for its consumers too. */
const AT_A_TIME = 5;
/** Longer than the 30 s after which a broker cancels a remote search itself. */
const GIVE_UP_MS = 40 * SECOND;

/** Settings that the broker did not give cannot rule it out. */
export function mayBeTiered({ config }: TopicSnapshot): boolean {
  return config?.source !== 'broker' || config.tiered;
}

/**
 * A broker hands each search on a tiered topic to the small pool that serves its consumers' remote reads, and
 * fails those reads once the pool's queue is full. So each broker gets a few at a time, in the order of the calls.
 */
export class RemoteSearches {
  private readonly lastInLine = new Map<number, Promise<unknown>>();

  /**
   * Returns by the time limit, with the failure that ended the searches early, if any. A request that is under way
   * then keeps its turn until the broker has answered it.
   */
  async run<Search>(
    link: BrokerLink,
    searches: readonly Search[],
    limit: TimeLimit,
    ask: (few: readonly Search[], requestLimit: TimeLimit) => Promise<Failure | null>,
  ): Promise<Failure | null> {
    const work = async (): Promise<Failure | null> => {
      for (let from = 0; from < searches.length; from += AT_A_TIME) {
        if (!(await link.waitOutQuota(limit))) return HELD_BACK;
        if (limit.remainingMs === 0) break;
        const failure = await ask(searches.slice(from, from + AT_A_TIME), new TimeLimit(GIVE_UP_MS));
        if (failure) return failure;
      }
      return null;
    };
    const done = (this.lastInLine.get(link.id) ?? Promise.resolve()).then(work, work);
    this.lastInLine.set(link.id, done);
    return waitAtMost(limit.remainingMs, done);
  }
}

import { MINUTE } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import type { BrokerLink } from '../cluster/broker-link';
import { Failure } from '../cluster/failure';
import { TimeLimit } from '../cluster/time-limit';
import { DescribeLogDirs } from '../messages';
import type { RequestOf, ResponseOf } from '../wire/api';

/** After this the connection may be what is dead, and a new one is tried. */
const GIVE_UP_MS = 5 * MINUTE;
/** The offsets follow the sizes, and must have time left. */
const SHARE_OF_TIME = 0.5;

const LATE = new Failure('request', 'no answer in time');

/**
 * Sends DescribeLogDirs, which hangs where a disk does. A late request is left open and no other follows it:
 * each would hold one more of the broker's few request threads, and make one more poll wait.
 */
export class SizeRequests {
  private readonly unanswered = new Set<number>();

  async send(
    link: BrokerLink,
    request: RequestOf<typeof DescribeLogDirs>,
    limit: TimeLimit,
  ): Promise<ResponseOf<typeof DescribeLogDirs> | Failure> {
    if (this.unanswered.has(link.id)) return LATE;
    this.unanswered.add(link.id);
    const reply = link
      .sendAside('sizes', DescribeLogDirs, request, new TimeLimit(GIVE_UP_MS))
      .finally(() => this.unanswered.delete(link.id));
    return (await waitAtMost(limit.remainingMs * SHARE_OF_TIME, reply)) ?? LATE;
  }
}

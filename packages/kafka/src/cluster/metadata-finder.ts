import { type Address, formatAddress } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import { Metadata } from '../messages';
import type { ResponseOf } from '../wire/api';
import type { ConnectionPool } from './connection-pool';
import { Failure } from './failure';
import type { TimeLimit } from './time-limit';

export type ClusterMetadata = ResponseOf<typeof Metadata>;

const LONGEST_HEAD_START_MS = 1000;
const FAILURES_NAMED = 3;

/** Gets metadata from whichever broker gives it, without letting a silent one hold up the others. */
export class MetadataFinder {
  private lastGood: Address[] = [];
  private advertised: readonly Address[] = [];

  constructor(private readonly pool: ConnectionPool) {}

  async listCluster(bootstrap: readonly Address[], limit: TimeLimit): Promise<ClusterMetadata | Failure> {
    const metadata = await this.ask([...this.lastGood, ...bootstrap, ...this.advertised], null, limit);
    if (metadata instanceof Failure) return metadata;
    this.advertised = metadata.brokers;
    this.pool.keepOnly([...this.lastGood, ...this.advertised]);
    return metadata;
  }

  describeTopics(names: readonly string[], limit: TimeLimit): Promise<ClusterMetadata | Failure> {
    return this.ask([...this.lastGood, ...this.advertised], names, limit);
  }

  /** Each address gets a head start; the next is asked when that is over or it has failed. */
  private async ask(
    addresses: readonly Address[],
    names: readonly string[] | null,
    limit: TimeLimit,
  ): Promise<ClusterMetadata | Failure> {
    const candidates = new Map(addresses.map((address) => [formatAddress(address), address]));
    const headStartMs = Math.min(LONGEST_HEAD_START_MS, limit.remainingMs / (4 * candidates.size));
    const attempts: Promise<Answer>[] = [];
    let answer: Answer | null = null;
    for (const address of candidates.values()) {
      const attempt = this.askOne(address, names, limit);
      attempts.push(attempt);
      answer = await waitAtMost(headStartMs, Promise.race([attempt, Promise.any(attempts)])).catch(
        () => null,
      );
      if (answer) break;
    }
    try {
      answer ??= await Promise.any(attempts);
    } catch (error) {
      const reasons = (error as AggregateError).errors.map((each: Error) => each.message);
      return new Failure('connect', summarize(reasons));
    }
    this.lastGood = [answer.address];
    return answer.metadata;
  }

  private async askOne(address: Address, names: readonly string[] | null, limit: TimeLimit): Promise<Answer> {
    const topics = names?.map((name) => ({ name })) ?? null;
    const metadata = await this.pool.send(address, Metadata, { topics }, limit);
    if (metadata instanceof Failure) throw new Error(`${formatAddress(address)}: ${metadata.reason}`);
    // A broker that has just started knows of no brokers and no topics; believing it would delete them all.
    if (metadata.brokers.length === 0)
      throw new Error(`${formatAddress(address)}: the broker is still starting`);
    return { address, metadata };
  }
}

interface Answer {
  address: Address;
  metadata: ClusterMetadata;
}

function summarize(reasons: readonly string[]): string {
  const more = reasons.length > FAILURES_NAMED ? `; and ${reasons.length - FAILURES_NAMED} more` : '';
  return `Cannot reach Kafka at ${reasons.slice(0, FAILURES_NAMED).join('; ')}${more}`;
}

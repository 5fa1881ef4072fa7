import type { ClusterSource } from '@tideline/core';
import { BrokerConnection } from '@tideline/kafka/wire';

export interface SourceCosts {
  outsideMs: number;
  readMs: number;
  searchMs: number;
  searches: number;
  requests: number;
}

/** Runs `work` on the source, and says what it spent there. */
export async function metered<Result>(
  source: ClusterSource,
  work: (source: ClusterSource) => Promise<Result>,
): Promise<[Result, SourceCosts]> {
  const costs = { outsideMs: 0, readMs: 0, searchMs: 0, searches: 0, requests: 0 };
  // Counted in the client, since a proxy would add to the times.
  const { send } = BrokerConnection.prototype;
  BrokerConnection.prototype.send = function counted(
    this: BrokerConnection,
    ...args: Parameters<typeof send>
  ) {
    costs.requests += 1;
    return send.apply(this, args);
  } as typeof send;
  try {
    return [await work(timed(source, costs)), costs];
  } finally {
    BrokerConnection.prototype.send = send;
  }
}

function timed(source: ClusterSource, costs: SourceCosts): ClusterSource {
  let chargedUntil = 0;
  /** Calls that overlap are charged once. */
  async function charge<Result>(
    account: 'outsideMs' | 'readMs' | 'searchMs',
    work: () => Promise<Result>,
  ): Promise<Result> {
    const startedAt = performance.now();
    const result = await work();
    const endedAt = performance.now();
    costs[account] += endedAt - Math.max(startedAt, chargedUntil);
    chargedUntil = endedAt;
    return result;
  }
  return {
    simulated: source.simulated,
    readOutside: (waitMs) => charge('outsideMs', async () => (await source.readOutside?.(waitMs)) ?? []),
    read: (request) => charge('readMs', () => source.read(request)),
    findOffsets: (queries, timeoutMs) => {
      costs.searches += queries.length;
      return charge('searchMs', () => source.findOffsets(queries, timeoutMs));
    },
    rereadCommits: (groups, timeoutMs) => charge('readMs', () => source.rereadCommits(groups, timeoutMs)),
    close: () => source.close(),
  };
}

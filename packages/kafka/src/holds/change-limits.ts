import type { Address, ClusterSettings, LimitsRequest } from '@tideline/core';
import { areAsExpected, valuesToSet } from '@tideline/core';
import { LimitWriter } from './limit-writer';

/** See `ClusterSource.changeLimits`. Kafka has no compare-and-set, so the second reading comes as late as it can. */
export function changeLimits(
  settings: ClusterSettings,
  bootstrap: readonly Address[],
  { changes, clusterId, timeoutMs, beforeSend }: LimitsRequest,
): Promise<(string | null)[]> {
  const topics = changes.map(({ topic }) => topic);
  return LimitWriter.use({ settings, bootstrap, clusterId, timeoutMs }, topics, async (writer) => {
    const found = await writer.read(topics);
    const failures = new Map<string, string | null>();
    const due = changes.flatMap(({ topic, from, to }) => {
      const present = found.get(topic) ?? 'the broker did not give its settings';
      if (typeof present === 'string') failures.set(topic, present);
      return typeof present !== 'string' && areAsExpected(present, from)
        ? { topic, values: valuesToSet(present, to) }
        : [];
    });
    if (due.length === 0) return failures;
    await beforeSend();
    return new Map([...failures, ...(await writer.alter(due, false))]);
  });
}

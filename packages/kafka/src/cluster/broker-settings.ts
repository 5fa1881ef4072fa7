import type { Limit } from '@tideline/core';
import { type BrokerSnapshot, HOUR, MINUTE } from '@tideline/core';
import { BROKER_RESOURCE, DescribeConfigs } from '../messages';
import { ErrorCode, errorName } from '../wire/error-codes';
import type { BrokerLink } from './broker-link';
import { Failure } from './failure';
import { onEachBroker, type Reading } from './reading';
import type { TimeLimit } from './time-limit';

const CHECK_INTERVAL = 'log.retention.check.interval.ms';
const CLEANER_BACKOFF = 'log.cleaner.backoff.ms';
const COMMIT_RETENTION = 'offsets.retention.minutes';
const KEYS = [CHECK_INTERVAL, CLEANER_BACKOFF, COMMIT_RETENTION];
const TRANSACTION_LOG_PARTITIONS = 'transaction.state.log.num.partitions';
/** Each with its unit. The first that is set counts. */
const DEFAULT_KEYS: Record<Limit, Record<string, number>> = {
  'retention.ms': { 'log.retention.ms': 1, 'log.retention.minutes': MINUTE, 'log.retention.hours': HOUR },
  'retention.bytes': { 'log.retention.bytes': 1 },
};
const REFRESH_MS = 5 * MINUTE;
/** A request that hangs must not slow every poll. */
const RETRY_MS = MINUTE;

interface Known {
  askAgainAt: number;
  values: ReadonlyMap<string, number>;
  withheldBecause: string | null;
}

/** The brokers' own settings. They hardly ever change, so they are asked for every few minutes. */
export class BrokerSettings {
  private readonly known = new Map<number, Known>();

  async refresh(reading: Reading, limit: TimeLimit): Promise<void> {
    await onEachBroker(reading, async (link) => {
      const before = this.known.get(link.id);
      const due = !before || performance.now() >= before.askAgainAt;
      const fresh = due ? await ask(link, before, limit) : null;
      if (fresh) this.known.set(link.id, fresh);
      const reason = this.known.get(link.id)?.withheldBecause;
      if (!reason) return;
      const message = `The retention check interval and commit expiry are unavailable: ${reason}`;
      reading.problems.add('coverage-gap', 'broker-config', message);
    });
  }

  /** Whether the brokers say that they keep transactions in a topic, as Apache Kafka does. */
  haveTransactionLog({ links }: Reading): boolean {
    return [...links.keys()].some((id) => this.known.get(id)?.values.has(TRANSACTION_LOG_PARTITIONS));
  }

  describe(link: BrokerLink): BrokerSnapshot {
    const values = this.known.get(link.id)?.values;
    const commitRetentionMinutes = values?.get(COMMIT_RETENTION);
    return {
      id: link.id,
      host: link.address.host,
      port: link.address.port,
      error: link.error,
      retentionCheckIntervalMs: values?.get(CHECK_INTERVAL) ?? null,
      cleanerBackoffMs: values?.get(CLEANER_BACKOFF) ?? null,
      commitRetentionMs: commitRetentionMinutes === undefined ? null : commitRetentionMinutes * MINUTE,
      defaults: values && defaultsIn(values),
    };
  }
}

function defaultsIn(values: ReadonlyMap<string, number>): BrokerSnapshot['defaults'] {
  const entries = Object.entries(DEFAULT_KEYS).flatMap(([limit, units]) => {
    const [value] = Object.entries(units).flatMap(([key, unit]) =>
      values.has(key) ? unit * Number(values.get(key)) : [],
    );
    return value === undefined ? [] : [[limit, value < 0 ? 'unlimited' : value]];
  });
  return Object.fromEntries(entries);
}

/** Null when the whole broker has failed, which is reported as that. */
async function ask(link: BrokerLink, before: Known | undefined, limit: TimeLimit): Promise<Known | null> {
  const keys = [...KEYS, TRANSACTION_LOG_PARTITIONS, ...Object.values(DEFAULT_KEYS).flatMap(Object.keys)];
  const resources = [{ type: BROKER_RESOURCE, name: String(link.id), keys }];
  const reply = await link.sendAside('settings', DescribeConfigs, { resources }, limit);
  const values = new Map<string, number>();
  const askAgainAt = performance.now() + REFRESH_MS;
  if (reply instanceof Failure) {
    if (reply.stage === 'unsupported') return { askAgainAt, values, withheldBecause: reply.reason };
    if (link.error !== null) return null;
    const kept = before ?? { values, withheldBecause: `broker ${link.id} did not answer DescribeConfigs` };
    return { ...kept, askAgainAt: performance.now() + RETRY_MS };
  }
  const [resource] = reply.resources;
  for (const { name, value } of resource?.configs ?? []) {
    if (value !== null && /^-?\d+$/.test(value)) values.set(name, Number(value));
  }
  const complete = KEYS.every((key) => values.has(key));
  return {
    askAgainAt,
    values,
    withheldBecause: complete ? null : explain(resource?.errorCode ?? ErrorCode.NONE),
  };
}

function explain(code: number): string {
  if (code === ErrorCode.CLUSTER_AUTHORIZATION_FAILED)
    return 'the DescribeConfigs ACL on the cluster is missing';
  return code === ErrorCode.NONE ? 'the broker withholds them' : `the broker answered ${errorName(code)}`;
}

import { join } from 'node:path';
import {
  type ClusterAssessment,
  DEFAULT_HISTORY_SETTINGS,
  type HistorySettings,
  HOUR,
  MINUTE,
} from '@tideline/core';
// biome-ignore lint/style/noRestrictedImports: only tests load this file
import { temporaryFolder } from '@tideline/testing';
import { onTestFinished } from 'vitest';
import type { Store } from '../open-store';
import { openStore } from '../open-store';
import type { Lease, PollRecord } from '../types/writes';
import { anAssessment } from './assessments';

/** Midnight, UTC. */
export const T0 = Date.UTC(2026, 2, 2);
export const BILLING = { cluster: 'main', group: 'billing', topic: 'orders' };

/** Makes an empty database and returns its URL. */
export type NewDatabase = () => Promise<string>;

export async function newSqliteDatabase(): Promise<string> {
  return `file:${join(temporaryFolder(), 'tideline.db')}`;
}

export async function openForTest(url: string): Promise<Store> {
  const store = await openStore(url);
  onTestFinished(() => store.close());
  return store;
}

export function aPoll(assessment: ClusterAssessment, fields: Partial<PollRecord> = {}): PollRecord {
  return { assessment, memory: [], intervalMs: 10 * MINUTE, elapsedMs: 40, ...fields };
}

/** Polls at `from`, and every `intervalMs` short of `to`. */
export function pollsBetween(
  from: number,
  to: number,
  intervalMs: number,
  fieldsAt: (at: number) => Partial<ClusterAssessment> = () => ({}),
): PollRecord[] {
  return Array.from({ length: Math.ceil((to - from) / intervalMs) }, (_, index) => {
    const at = from + index * intervalMs;
    return aPoll(anAssessment(at, fieldsAt(at)), { intervalMs });
  });
}

/** A store that holds one cluster, as an agent would. */
export class Harness {
  private constructor(
    readonly url: string,
    readonly store: Store,
    readonly lease: Lease,
  ) {}

  static async open(url: string, cluster = 'main', leaseMs = HOUR): Promise<Harness> {
    const store = await openForTest(url);
    const lease = await store.leases.acquire(cluster, leaseMs);
    if (!lease) throw new Error(`Cluster ${cluster} is held.`);
    return new Harness(url, store, lease);
  }

  async save(
    at: number,
    fields: Partial<ClusterAssessment> = {},
    poll: Partial<PollRecord> = {},
  ): Promise<void> {
    await this.store.savePoll(
      this.lease,
      aPoll(anAssessment(at, { cluster: this.lease.cluster, ...fields }), poll),
    );
  }

  async saveAll(polls: readonly PollRecord[]): Promise<void> {
    for (const poll of polls) await this.store.savePoll(this.lease, poll);
  }

  import(polls: readonly PollRecord[]): Promise<void> {
    return this.store.importHistory(this.lease, polls);
  }

  /** To the end; returns the warnings. */
  async maintain(now: number, settings: Partial<HistorySettings> = {}): Promise<string[]> {
    const history = { ...DEFAULT_HISTORY_SETTINGS, ...settings };
    return (await this.store.maintain(this.lease, { now, history, budgetMs: HOUR })).warnings;
  }

  async count(table: string, condition = '1 = 1'): Promise<number> {
    const [row] = await this.store.db.query<{ n: number }>(
      `SELECT count(*) AS "n" FROM "${table}" WHERE ${condition}`,
    );
    return row?.n ?? 0;
  }
}

export async function collect<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

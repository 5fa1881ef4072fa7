import { unlessDamaged } from '../codec/bytes';
import { batches, insertRows, placeholders, type SqlRow } from '../database/bulk';
import type { Sql } from '../database/database';
import { fromStoredText, toStoredText } from '../database/text';
import { SPARKLINE } from '../records/current';
import { keyOf } from '../series/keys';
import type { SeriesKind } from '../series/metrics';
import type { OpenHour } from '../series/open-hour';
import type { Sparkline } from '../types/current';
import type { Lease } from '../types/writes';

export type SeriesName =
  | { kind: 'subscription'; group: string; topic: string; topicId: string }
  | { kind: 'topic'; topic: string; topicId: string }
  | { kind: 'volume'; broker: number; path: string }
  | { kind: 'cluster' };

export interface Series {
  id: number;
  kind: SeriesKind;
  /** Of a subscription, like `hour`. */
  sparkline: Sparkline | null;
  hour: OpenHour;
}

interface SeriesRow extends OpenHour {
  id: number;
  kind: SeriesKind;
  topicId: string;
  topic: string | null;
  groupName: string | null;
  broker: number | null;
  path: string | null;
  sparkline: Uint8Array | null;
}

function identity(name: SeriesName): string {
  if (name.kind === 'subscription') return JSON.stringify([name.topicId, name.topic, name.group]);
  if (name.kind === 'topic') return JSON.stringify([name.topicId, name.topic]);
  return name.kind === 'volume' ? JSON.stringify([name.broker, name.path]) : '';
}

function isSameName(a: Record<string, unknown>, b: Record<string, unknown> | undefined): boolean {
  for (const field in a) if (a[field] !== b?.[field]) return false;
  return true;
}

function areSameNames(names: readonly SeriesName[], before: readonly SeriesName[]): boolean {
  if (names.length !== before.length) return false;
  let index = 0;
  for (const name of names) if (!isSameName(name, before[index++])) return false;
  return true;
}

function nameOf(row: SeriesRow): SeriesName {
  const text = (stored: string | null): string => fromStoredText(stored ?? '');
  const { kind, broker, topicId, topic, groupName, path } = row;
  return {
    kind,
    broker: broker ?? 0,
    topicId: text(topicId),
    topic: text(topic),
    group: text(groupName),
    path: text(path),
  };
}

function seriesKey(cluster: string, name: SeriesName): string {
  if (name.kind === 'subscription') return keyOf.subscription({ cluster, ...name });
  if (name.kind === 'topic') return keyOf.topic({ cluster, ...name });
  return name.kind === 'volume' ? keyOf.volume({ cluster, ...name }) : keyOf.cluster(cluster);
}

function newRow({ cluster, clusterId }: Lease, name: SeriesName, at: number): SqlRow {
  const topic = 'topic' in name ? name.topic : null;
  const group = 'group' in name ? name.group : null;
  return {
    clusterId,
    kind: name.kind,
    key: seriesKey(cluster, name),
    topicId: 'topicId' in name ? toStoredText(name.topicId) : '',
    topicKey: topic === null ? null : keyOf.topic({ cluster, topic }),
    groupKey: group === null ? null : keyOf.group({ cluster, group }),
    topic: topic && toStoredText(topic),
    groupName: group && toStoredText(group),
    broker: 'broker' in name ? name.broker : null,
    path: 'path' in name ? toStoredText(name.path) : null,
    search: toStoredText([cluster, group, topic].join('\n').toLowerCase()),
    firstAt: at,
  };
}

/** The series of one cluster that its latest poll listed. */
export class LiveSeries {
  private readonly byIdentity = new Map<string, Series>();
  /** Nearly every poll lists what the one before did, which is quicker to see than to look up. */
  private listed: { names: readonly SeriesName[]; series: readonly Series[] } = { names: [], series: [] };

  private constructor(private readonly lease: Lease) {}

  static async load(tx: Sql, lease: Lease): Promise<LiveSeries> {
    const live = new LiveSeries(lease);
    await live.add(tx, 's."clusterId" = ? AND s."goneAt" IS NULL', [lease.clusterId]);
    return live;
  }

  /** Starts or revives the named series, and ends all others. */
  async keepOnly(tx: Sql, names: readonly SeriesName[], at: number): Promise<void> {
    if (areSameNames(names, this.listed.names)) return;
    const wanted = new Map(names.map((name) => [identity(name), name]));
    const gone = [...this.byIdentity].filter(([key]) => !wanted.has(key));
    for (const batch of batches(gone)) {
      const ids = batch.map(([, series]) => series.id);
      await tx.execute(`UPDATE "Series" SET "goneAt" = ? WHERE "id" IN ${placeholders(ids)}`, [at, ...ids]);
      await tx.execute(`DELETE FROM "CurrentSubscription" WHERE "seriesId" IN ${placeholders(ids)}`, ids);
      await tx.execute(`DELETE FROM "CurrentTopic" WHERE "seriesId" IN ${placeholders(ids)}`, ids);
      for (const [key] of batch) this.byIdentity.delete(key);
    }
    const fresh = [...wanted].filter(([key]) => !this.byIdentity.has(key)).map(([, name]) => name);
    for (const batch of batches(fresh)) await this.start(tx, batch, at);
    this.listed = { names, series: names.map((name) => this.get(name)) };
  }

  /** By its place among the names that were last kept. */
  at(index: number): Series {
    const series = this.listed.series[index];
    if (!series) throw new RangeError(`The poll lists no series ${index}.`);
    return series;
  }

  private get(name: SeriesName): Series {
    const series = this.byIdentity.get(identity(name));
    if (!series) throw new Error(`The series ${identity(name)} was not started.`);
    return series;
  }

  private async start(tx: Sql, names: readonly SeriesName[], at: number): Promise<void> {
    const rows = names.map((name) => newRow(this.lease, name, at));
    const keys = rows.map((row) => row.key ?? null);
    const earlier = await tx.query<{ id: number; key: string; topicId: string }>(
      `SELECT "id", "key", "topicId" FROM "Series" WHERE "key" IN ${placeholders(keys)}`,
      keys,
    );
    const earlierIds = new Map(earlier.map((row) => [row.key + row.topicId, row.id]));
    const idOf = (row: SqlRow): number | undefined => earlierIds.get(`${row.key}${row.topicId}`);
    const revived = rows.flatMap((row) => idOf(row) ?? []);
    const unseen = rows.filter((row) => idOf(row) === undefined);
    await tx.execute(`UPDATE "Series" SET "goneAt" = NULL WHERE "id" IN ${placeholders(revived)}`, revived);
    await insertRows(tx, 'Series', unseen);
    await this.add(tx, `s."key" IN ${placeholders(keys)} AND s."goneAt" IS NULL`, keys);
  }

  private async add(tx: Sql, condition: string, values: SqlRow[string][]): Promise<void> {
    const rows = await tx.query<SeriesRow>(
      `SELECT s."id", s."kind", s."topicId", s."topic", s."groupName", s."broker", s."path",
              u."recent" AS "sparkline", u."hourStatus", u."hourHeadroomMs", u."hourRetentionUsed", u."hourLagAgeMs"
       FROM "Series" s LEFT JOIN "CurrentSubscription" u ON u."seriesId" = s."id" WHERE ${condition}`,
      values,
    );
    for (const row of rows) {
      const { id, kind, sparkline, hourStatus, hourHeadroomMs, hourRetentionUsed, hourLagAgeMs } = row;
      this.byIdentity.set(identity(nameOf(row)), {
        id,
        kind,
        sparkline: sparkline && unlessDamaged(() => SPARKLINE.read(sparkline, id)),
        hour: { hourStatus, hourHeadroomMs, hourRetentionUsed, hourLagAgeMs },
      });
    }
  }
}

import { groupBy, type Labelled, oncePer, ownerOf, type Team, type TeamChoice } from '@tideline/core';
import type { Sql } from '../database/database';
import { fromStoredText } from '../database/text';
import { LOSS } from '../records/history';
import { readEach } from '../records/record';
import { clusterNames } from './cluster-names';

/** The names behind a value of an indexed column. `key` is that value as SQL. */
interface Named extends Labelled {
  key: string;
}

interface Source {
  /** Changes whenever a row is added, also after a restore from a backup. Names never change. */
  version: string;
  read(sql: Sql): Promise<Named[]>;
}

function seriesOf(kind: 'subscription' | 'topic'): Source {
  return {
    version: 'SELECT count(*) AS "rows", max("id") AS "last", max("firstAt") AS "at" FROM "Series"',
    async read(sql) {
      const rows = await sql.query<{
        id: number;
        clusterId: number;
        groupName: string | null;
        topic: string;
      }>('SELECT "id", "clusterId", "groupName", "topic" FROM "Series" WHERE "kind" = ?', [kind]);
      const clusters = await clusterNames(sql);
      return rows.map(({ id, clusterId, groupName, topic }) => ({
        key: String(id),
        cluster: clusters.get(clusterId) ?? '',
        group: groupName && fromStoredText(groupName),
        topic: fromStoredText(topic),
      }));
    },
  };
}

const SOURCES = {
  /** For a column that holds the id of such a series. */
  subscription: seriesOf('subscription'),
  topic: seriesOf('topic'),
  /** For the `groupKey` of `Loss`, whose rows outlive their series. */
  loss: {
    version: 'SELECT count(*) AS "rows", max("openedAt") AS "at" FROM "Loss"',
    async read(sql) {
      const rows = await sql.query<{ id: string; groupKey: string; data: Uint8Array }>(
        'SELECT "id", "groupKey", "data" FROM "Loss" WHERE "id" IN (SELECT min("id") FROM "Loss" GROUP BY "groupKey")',
      );
      return readEach(rows, ({ id, groupKey, data }) => {
        const { cluster, group } = LOSS.read(data, id);
        return { key: `'${groupKey}'`, cluster, group };
      });
    },
  },
} satisfies Record<string, Source>;

type Kind = keyof typeof SOURCES;

const known = new WeakMap<Sql, Partial<Record<Kind, { version: string; names: Named[] }>>>();

async function namesOf(sql: Sql, kind: Kind): Promise<Named[]> {
  const [row] = await sql.query<object>(SOURCES[kind].version);
  const version = Object.values(row ?? {}).join();
  const kept = known.get(sql)?.[kind];
  if (kept?.version === version) return kept.names;
  const names = await SOURCES[kind].read(sql);
  known.set(sql, { ...known.get(sql), [kind]: { version, names } });
  return names;
}

/** The list is written out, as it may be too long for placeholders. */
function among(column: string, names: readonly Named[] = []): string {
  return names.length > 0 ? `${column} IN (${names.map(({ key }) => key).join()})` : '1 = 0';
}

/** A condition for what SQL cannot decide from names. */
export async function whereNames(
  sql: Sql,
  kind: Kind,
  column: string,
  passes: (names: Labelled) => boolean,
): Promise<string> {
  return among(column, (await namesOf(sql, kind)).filter(passes));
}

const byOwner = oncePer((names: readonly Named[]) =>
  oncePer((teams: readonly Team[]) => groupBy(names, (named) => ownerOf(teams, named))),
);

/** A condition that takes a team's rows, past ones too; or all, where no team is chosen. */
export async function whereTeam(
  sql: Sql,
  kind: Kind,
  column: string,
  team: TeamChoice | undefined,
): Promise<string> {
  return team ? among(column, byOwner(await namesOf(sql, kind))(team.teams).get(team.name)) : '1 = 1';
}

import { type OutsideReader, type Position, shortList, shortName } from '@tideline/core';
import { z } from 'zod';
import { type Connector, failureOf, isHidden, settingOf, stateOf } from './connector';
import { mirrorTopics, sourceAliasOf, targetAliasOf } from './mirror-topics';

/** The reply to `GET /connectors/{name}/offsets`. */
export const storedOffsets = z.object({
  offsets: z.array(
    z.object({
      partition: z.object({ cluster: z.string(), topic: z.string(), partition: z.int().min(0) }),
      offset: z.object({ offset: z.int() }).nullable(),
    }),
  ),
});
export type StoredOffsets = z.infer<typeof storedOffsets>;

export function isMirror(connector: Connector): boolean {
  return /(^|\.)MirrorSource(Connector)?$/.test(settingOf(connector, 'connector.class') ?? '');
}

/** Those that read the cluster of this alias. Offsets mean nothing on another, so a doubt gives none. */
export function pickMirrors(
  mirrors: readonly Connector[],
  alias: string | null,
): { picked: Connector[]; faults: string[] } {
  const hidden = mirrors.filter((mirror) => isHidden(sourceAliasOf(mirror)));
  const known = mirrors.filter((mirror) => !hidden.includes(mirror));
  const faults = hidden.map(
    ({ name }) =>
      `connector ${shortName(name)} takes source.cluster.alias from a config provider; write it out`,
  );
  const aliases = [...new Set(known.map(sourceAliasOf))];
  const listed = shortList(aliases.map(shortName), 'cluster');
  if (alias === null && aliases.length > 1)
    return {
      picked: [],
      faults: [
        `its MirrorMaker connectors read several clusters (${listed}); set sourceAlias to this one's`,
        ...faults,
      ],
    };
  const picked = known.filter((mirror) => alias === null || sourceAliasOf(mirror) === alias);
  if (alias !== null && picked.length === 0 && !known.some((mirror) => targetAliasOf(mirror) === alias))
    faults.push(
      `no MirrorMaker connector has the alias ${shortName(alias)}${listed && `, only ${listed}`}; correct or remove sourceAlias`,
    );
  return { picked, faults };
}

/** A worker writes to its own cluster, so its mirrors read another unless the user says that they don't. */
export function elsewhere(mirror: Connector, workersClusterId: string | null): OutsideReader['elsewhere'] {
  if (workersClusterId === null || settingOf(mirror, 'producer.override.bootstrap.servers')) return undefined;
  const [source, target] = [sourceAliasOf(mirror), targetAliasOf(mirror)].map(shortName);
  return {
    clusterId: workersClusterId,
    why: `it copies to this cluster; list its worker under the cluster that it reads, and set sourceAlias here to ${target} (or to ${source} if it copies within this cluster)`,
  };
}

/** `stored` is an error where the offsets could not be read. */
export function mirrorReader(name: string, mirror: Connector, stored: StoredOffsets | Error): OutsideReader {
  const { mayCopy, owes } = mirrorTopics(mirror);
  const alias = sourceAliasOf(mirror);
  const positionsIn = ({ offsets }: StoredOffsets): Position[] =>
    offsets.flatMap(({ partition: { cluster, topic, partition }, offset }) =>
      // MirrorSourceTask stores the offset of the last record that it copied, and seeks to the one after.
      offset && offset.offset >= 0 && cluster === alias && mayCopy(topic)
        ? { topic, partition, offset: BigInt(offset.offset) + 1n }
        : [],
    );
  return {
    name,
    readerType: 'mirror-maker',
    traits: { reportsItself: false, outlivesTopics: true },
    state: stateOf(mirror),
    failure: failureOf(mirror) ?? undefined,
    owes,
    ...(stored instanceof Error
      ? { positions: null, error: stored.message }
      : { positions: positionsIn(stored), error: null }),
  };
}

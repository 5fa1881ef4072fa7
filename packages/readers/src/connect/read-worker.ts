import {
  type ConnectSettings,
  formatCount,
  type OutsideReader,
  SECOND,
  shortList,
  shortName,
} from '@tideline/core';
import pLimit from 'p-limit';
import { z } from 'zod';
import type { Findings } from '../source';
import { type Connector, listedConnector } from './connector';
import { elsewhere, isMirror, mirrorReader, pickMirrors, type StoredOffsets, storedOffsets } from './mirror';
import { askWorker, NotFound } from './rest-api';
import { isSink, oneNoteForEachGroup, sinkNote } from './sink';

const MOST_CONNECTORS = 5000;
const MOST_MIRRORS = 100;
const REQUESTS_AT_ONCE = 4;
/** With the listing, this is less than a source is given, so that connectors that hang leave the others' answers. */
const ALL_OFFSETS_MS = 40 * SECOND;

const PUSH_INSTEAD = 'push its positions instead (docs/operate/pushed.md)';
const DEDICATED = `A dedicated MirrorMaker (connect-mirror-maker.sh) has no such API: ${PUSH_INSTEAD}`;

const serverInfo = z.object({ kafka_cluster_id: z.string().nullish() });
const listing = z.record(z.string(), z.unknown());

export async function readWorker(
  settings: ConnectSettings,
  hasAnswered: boolean,
  signal: AbortSignal,
): Promise<Findings> {
  const { clusterId, connectors, unreadable } = await listConnectors(settings, signal).catch(
    (error: Error) => {
      const isAbsent = error instanceof NotFound || error.message.startsWith('connection refused');
      const hint = isAbsent && !hasAnswered ? `. ${DEDICATED}` : '';
      throw new Error(`Kafka Connect at ${new URL(settings.url).origin}: ${error.message}${hint}`);
    },
  );
  const mirrors = pickMirrors(connectors.filter(isMirror), settings.sourceAlias);
  const sinks = connectors
    .filter((connector) => !isMirror(connector) && isSink(connector))
    .map((sink) => ({ name: sink.name, ...sinkNote(sink, clusterId) }));
  const areTooMany = mirrors.picked.length > MOST_MIRRORS;
  const faults = [
    ...(areTooMany ? [overLimit(mirrors.picked.length, 'MirrorMaker connector', MOST_MIRRORS)] : []),
    ...mirrors.faults,
    ...unreadable.map((name) => `connector ${shortName(name)}: its settings or status cannot be read`),
    ...sinks.flatMap(({ name, fault }) => (fault ? `connector ${shortName(name)}: ${fault}` : [])),
  ];
  return {
    readers: areTooMany ? [] : await readMirrors(settings, mirrors.picked, clusterId, signal),
    notes: oneNoteForEachGroup(sinks.flatMap(({ note }) => note ?? [])),
    error: shortList(faults, 'fault') || null,
  };
}

async function listConnectors(settings: ConnectSettings, signal: AbortSignal) {
  const [server, listed] = await Promise.all([
    // A gateway may pass on only `/connectors`.
    askWorker(settings, '/', serverInfo, signal).catch((error: unknown) => {
      if (error instanceof NotFound) return null;
      throw error;
    }),
    askWorker(settings, '/connectors?expand=status&expand=info', listing.or(z.array(z.string())), signal),
  ]);
  if (Array.isArray(listed))
    throw new Error(`it is older than Kafka 2.3, and gives no details; upgrade it, or ${PUSH_INSTEAD}`);
  const entries = Object.entries(listed);
  if (entries.length > MOST_CONNECTORS)
    throw new Error(overLimit(entries.length, 'connector', MOST_CONNECTORS));
  const connectors: Connector[] = [];
  const unreadable: string[] = [];
  for (const [name, entry] of entries) {
    const { data } = listedConnector.safeParse(entry);
    if (data) connectors.push({ name, ...data });
    else unreadable.push(name);
  }
  return { clusterId: server?.kafka_cluster_id ?? null, connectors, unreadable };
}

function readMirrors(
  settings: ConnectSettings,
  mirrors: readonly Connector[],
  clusterId: string | null,
  signal: AbortSignal,
): Promise<OutsideReader[]> {
  const timeUp = AbortSignal.timeout(ALL_OFFSETS_MS);
  const either = AbortSignal.any([signal, timeUp]);
  const offsetsOf = ({ name }: Connector): Promise<StoredOffsets | Error> =>
    askWorker(settings, `/connectors/${encodeURIComponent(name)}/offsets`, storedOffsets, either).catch(
      (error: Error) => new Error(whyNoOffsets(error, timeUp.aborted)),
    );
  return pLimit(REQUESTS_AT_ONCE).map(mirrors, async (mirror) => ({
    ...mirrorReader(`${settings.name}/${mirror.name}`, mirror, await offsetsOf(mirror)),
    elsewhere: settings.sourceAlias === null ? elsewhere(mirror, clusterId) : undefined,
  }));
}

function whyNoOffsets(error: Error, isTimeUp: boolean): string {
  if (!(error instanceof NotFound))
    return `Its offsets cannot be read: ${isTimeUp ? 'the worker is too slow' : error.message}`;
  return error.isRoute
    ? `The worker gives no offsets, which takes Kafka 3.5 or newer; upgrade it, or ${PUSH_INSTEAD}`
    : 'The worker no longer has this connector';
}

function overLimit(count: number, noun: string, most: number): string {
  return `it has ${formatCount(count, noun)}, and the limit is ${most.toLocaleString('en-US')}`;
}

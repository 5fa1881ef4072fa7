import { groupBy } from '../math/group-by';
import type { Outside, Poll } from '../model/poll';
import type { GroupNote, OutsideReader, Reader, ReaderList, SourceReading } from '../model/reader';
import type { ClusterSettings } from '../model/settings';
import type { ClusterSnapshot, Problem } from '../model/snapshot';
import { groupsAsReaders, readerOf } from '../reader/types/kafka-group';
import { shortList } from '../text/count';
import { passesFilter } from '../text/pattern';
import { shortName } from '../text/printable';
import type { ClusterMemory } from './cluster-memory';
import { type Fitted, PositionFitter } from './fit-positions';
import { withoutUnusedPushes } from './pushed-reading';

const OUTSIDE_TRAITS = {
  positionsExpire: 'never',
  hasMembers: false,
  movedByBroker: false,
  sharesPartitions: false,
} as const;

export interface AllReaders {
  readers: ReaderList;
  outside: Outside;
  problems: Problem[];
}

/** Kafka's groups and the readers from outside as one list, in which a name is one reader's. */
export function joinReaders(
  memory: ClusterMemory,
  snapshot: ClusterSnapshot,
  allReadings: readonly SourceReading[],
  settings: ClusterSettings,
): AllReaders {
  const readings = withoutUnusedPushes(memory, allReadings);
  const groups = groupsAsReaders(snapshot);
  const readers = new Map(groups.readers.map((reader) => [reader.name, reader]));
  const fitter = new PositionFitter(memory, snapshot, settings);
  const holders = readings.length > 0 ? holdersOfNames(memory, readings) : new Map<string, string | null>();
  const outside = {
    errors: new Map<string, string | null>(),
    sources: new Map<string, string>(),
    notes: new Map<string, GroupNote>(),
  };
  const problems: Problem[] = [];

  for (const { source, readers: given, notes, error } of readings) {
    const unread = error === null ? [] : [error];
    const refused: string[] = [];
    outside.errors.set(source, error);
    for (const each of given) {
      const { name } = each;
      const other = readers.get(name);
      const holder = holders.get(name);
      if (
        (holder !== undefined && holder !== source) ||
        (holder === undefined && other && other.positions?.length !== 0)
      ) {
        refused.push(
          `${shortName(name)} is not guarded, as ${ownerOf(holder ?? outside.sources.get(name))} has that name; give it another`,
        );
        continue;
      }
      if (each.elsewhere?.clusterId === snapshot.clusterId) {
        refused.push(`${shortName(name)} is not guarded, as ${each.elsewhere.why}`);
        continue;
      }
      if (readsNothingHere(each, snapshot, settings))
        refused.push(`${shortName(name)} is not guarded, as it has no position on a topic of this cluster`);
      const fitted = fitter.fit(each);
      if (fitted.misfit) refused.push(`${shortName(name)} ${fitted.misfit}`);
      if (each.error) unread.push(`${shortName(name)}: ${each.error}`);
      readers.set(name, asReader(each, fitted));
      outside.sources.set(name, source);
      const { failure = null, owes } = each;
      if (failure || owes || fitted.unbegun.size > 0)
        outside.notes.set(name, {
          group: name,
          failure,
          owes: (topic) => fitted.unbegun.has(topic) || owes?.(topic) === true,
        });
    }
    for (const [name, holder] of holders) {
      if (holder !== source) continue;
      if (groups.readers.some((group) => group.name === name && group.positions?.length))
        refused.push(
          `the consumer group ${shortName(name)} is not guarded, as a reader from here had that name first; give one of them another`,
        );
      if (!outside.sources.has(name)) readers.delete(name);
    }
    for (const note of notes) {
      if (note.clusterId && snapshot.clusterId && note.clusterId !== snapshot.clusterId) continue;
      outside.notes.set(note.group, note);
      if (groups.complete && !readers.has(note.group) && passesFilter(settings.groups, note.group))
        readers.set(note.group, groupWithoutCommits(note.group));
    }
    problems.push(...problemOf('unreachable', source, unread), ...problemOf('refused', source, refused));
  }
  fitter.remember(allReadings);
  return { readers: { readers: [...readers.values()], complete: groups.complete }, outside, problems };
}

/** A name stays with whoever had it first: null for a Kafka group, else the source. */
function holdersOfNames(
  { topics }: ClusterMemory,
  readings: readonly SourceReading[],
): Map<string, string | null> {
  const holders = new Map<string, string | null>();
  for (const { subscriptions } of topics.values()) {
    for (const { group, outside, commitsGoneAt } of subscriptions.values()) {
      const isHeld = outside
        ? readings.some(({ source }) => source === outside.source)
        : commitsGoneAt === null;
      if (isHeld) holders.set(group, outside?.source ?? null);
    }
  }
  return holders;
}

function ownerOf(source: string | undefined): string {
  return source === undefined ? 'a consumer group' : `a reader from ${source}`;
}

/** One that picks its topics by a pattern can miss them all, and would then show nowhere. */
function readsNothingHere(
  { positions, owes }: OutsideReader,
  { topics, error }: ClusterSnapshot,
  settings: ClusterSettings,
): boolean {
  if (!owes || !positions || error !== null) return false;
  const read = new Set(positions.map(({ topic }) => topic));
  if ([...read].some((topic) => !passesFilter(settings.topics, topic))) return false;
  return !topics.some(({ name }) => read.has(name) || owes(name));
}

function asReader(
  { name, readerType, traits, state = null, error }: OutsideReader,
  { positions, misfit }: Fitted,
): Reader {
  return {
    name,
    readerType,
    type: readerType,
    traits: { ...OUTSIDE_TRAITS, ...traits },
    positions,
    members: null,
    rebalancing: false,
    state,
    error: error ?? (misfit && `It ${misfit}`),
  };
}

function groupWithoutCommits(id: string): Reader {
  return readerOf({
    id,
    type: 'classic',
    protocolType: 'consumer',
    state: null,
    members: [],
    commits: [],
    error: null,
  });
}

/** Those that a source which works has stopped giving. Their last positions are guarded until someone retires them. */
export function missingReaders({ topics }: ClusterMemory, { outside, readers }: Poll): Problem[] {
  const stale = [...topics.values()].flatMap(({ subscriptions }) =>
    [...subscriptions.values()].filter(
      (one) =>
        one.outside && one.outside.staleSince !== null && outside.errors.get(one.outside.source) === null,
    ),
  );
  const faulty = new Set(readers.readers.flatMap(({ name, error }) => (error ? name : [])));
  const missing = groupBy(
    stale.filter(({ group }) => !faulty.has(group)),
    (one) => one.outside?.source ?? '',
  );
  return [...missing].flatMap(([source, some]) =>
    problemOf(
      'refused',
      source,
      some.map(
        ({ group, topic }) =>
          `${shortName(group)} on ${topic} is no longer there; retire it if that is meant`,
      ),
    ),
  );
}

function problemOf(kind: Problem['kind'], source: string, faults: readonly string[]): Problem[] {
  if (faults.length === 0) return [];
  const message = `Readers from ${source}: ${shortList(
    faults.map((fault) => fault.replace(/\.$/, '')),
    'fault',
  )}.`;
  return [{ kind, input: 'readers', source, message }];
}

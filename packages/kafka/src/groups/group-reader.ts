import { type GroupSnapshot, type GroupType, groupBy, passesFilter } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import type { ClusterMetadata } from '../cluster/metadata-finder';
import { nameSome } from '../cluster/problem-list';
import { type Reading, stepLimit } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import { DescribeShareGroupOffsets } from '../messages';
import { readCommits } from './commits';
import {
  FORBIDDEN_GROUP,
  type LocatedGroup,
  listGroups,
  locateGroups,
  NO_COORDINATOR,
  unreadGroup,
} from './group-list';
import { readMembers } from './members';
import { relocateRefused } from './second-try';
import { reportUnlisted } from './unlisted-groups';

export interface GroupList {
  groups: GroupSnapshot[];
  complete: boolean;
  /** Before the filter; null when a broker did not answer. */
  listedCount: number | null;
}

/** Others, such as Connect's and Schema Registry's, use groups only to elect a leader. */
const READER_PROTOCOLS: ReadonlySet<string> = new Set(['', 'consumer', 'streams', 'share']);

export class GroupReader {
  private types = new Map<string, GroupType>();
  /** Known groups that their coordinator no longer has. They are not asked for again until they are listed. */
  private gone = new Set<string>();
  private latest: readonly LocatedGroup[] = [];

  /** Commits are kept for the reading's topics, so they are not asked for before `topicsKnown`. */
  async read(
    reading: Reading,
    metadata: ClusterMetadata,
    knownGroups: readonly string[],
    topicsKnown: Promise<unknown>,
    limit: TimeLimit,
  ): Promise<GroupList> {
    const { listed, complete } = await listGroups(reading, stepLimit(reading, limit, 0.5));
    const watched = (id: string): boolean => passesFilter(reading.settings.groups, id);
    const named = new Set(reading.settings.namedGroups);
    const wanted = [...new Set([...knownGroups, ...named])];
    const unlisted = wanted.filter((id) => !listed.has(id) && watched(id));
    // A named group may run and stop between two polls, so that no listing ever shows it.
    this.gone = new Set(unlisted.filter((id) => this.gone.has(id) && !named.has(id)));
    const sought = unlisted
      .filter((id) => !this.gone.has(id))
      .map((id) => unreadGroup(id, this.types.get(id) ?? 'classic'));
    const candidates = [
      ...[...listed.values()].filter(({ group }) => watched(group.id)),
      ...(await locateGroups(reading, sought, stepLimit(reading, limit, 0.5))),
    ];
    const chosen = applyCap(reading, candidates, wanted);
    await topicsKnown;
    await askCoordinators(reading, chosen, limit, (link, groups) =>
      Promise.all([readCommits(reading, link, groups, limit), readMembers(link, groups, limit)]),
    );
    const vanished = chosen.filter(({ group }) => !listed.has(group.id) && isEmpty(group));
    await onCoordinators(vanished, (link, groups) => recoverShareGroups(reading, link, groups, limit));
    for (const { group } of vanished) if (isEmpty(group)) this.gone.add(group.id);
    this.latest = chosen;

    const all = chosen.map(({ group }) => group);
    this.types = new Map(all.filter(({ type }) => type !== 'classic').map(({ id, type }) => [id, type]));
    const groups = all
      .filter((group) => !this.gone.has(group.id) && mayBeReader(group, knownGroups))
      .sort(byId);
    reportUnread(reading, groups);
    reportUnlisted(
      reading,
      [...this.gone].filter((id) => named.has(id)),
    );
    return {
      groups,
      complete:
        complete && chosen.length === candidates.length && allGroupsHaveCoordinators(reading, metadata),
      listedCount: complete ? listed.size : null,
    };
  }

  /** For groups of the latest read. */
  async rereadCommits(reading: Reading, groups: readonly GroupSnapshot[], limit: TimeLimit): Promise<void> {
    const coordinators = new Map(this.latest.map(({ group, coordinator }) => [group.id, coordinator]));
    const located = groups.map((group) => ({ group, coordinator: coordinators.get(group.id) ?? null }));
    for (const { group, coordinator } of located) {
      if (coordinator) continue;
      group.commits = null;
      group.error ??= NO_COORDINATOR;
    }
    await askCoordinators(reading, located, limit, (link, some) => readCommits(reading, link, some, limit));
    reportUnread(reading, groups);
  }
}

type Ask = (link: BrokerLink, groups: readonly GroupSnapshot[]) => Promise<unknown>;

async function onCoordinators(located: readonly LocatedGroup[], ask: Ask): Promise<void> {
  await Promise.all(
    Array.from(
      groupBy(located, ({ coordinator }) => coordinator),
      ([link, entries]) =>
        link &&
        ask(
          link,
          entries.map(({ group }) => group),
        ),
    ),
  );
}

async function askCoordinators(
  reading: Reading,
  located: readonly LocatedGroup[],
  limit: TimeLimit,
  ask: Ask,
): Promise<void> {
  await onCoordinators(located, ask);
  await onCoordinators(await relocateRefused(reading, located, limit), ask);
}

function isEmpty({ commits, members, error }: GroupSnapshot): boolean {
  return commits?.length === 0 && members === null && error === null;
}

/** Only a listing gives a group's type, and asked as any other type a share group seems to have no offsets. */
async function recoverShareGroups(
  reading: Reading,
  link: BrokerLink,
  groups: readonly GroupSnapshot[],
  limit: TimeLimit,
): Promise<void> {
  if (link.versionOf(DescribeShareGroupOffsets) === null) return;
  const trials = groups
    .filter(({ type }) => type === 'classic')
    .map((group) => ({ group, trial: unreadGroup(group.id, 'share') }));
  await readCommits(
    reading,
    link,
    trials.map(({ trial }) => trial),
    limit,
  );
  for (const { group, trial } of trials) {
    if (trial.commits?.length) Object.assign(group, trial, { protocolType: 'share' });
  }
}

/** Keeps groups with members first, then those seen before, so that throw-away ids push out no real reader. */
function applyCap(
  reading: Reading,
  candidates: LocatedGroup[],
  knownGroups: readonly string[],
): LocatedGroup[] {
  const { maxGroups } = reading.settings;
  if (candidates.length <= maxGroups) return candidates;
  const message = `The cluster has more than ${maxGroups} groups, and only that many are watched; narrow the group filter or raise maxGroups`;
  reading.problems.add('cap', 'groups', message);
  const known = new Set(knownGroups);
  const rank = ({ id, state }: GroupSnapshot): number =>
    (state === null || state === 'Empty' ? 2 : 0) + (known.has(id) ? 0 : 1);
  return candidates
    .toSorted((a, b) => rank(a.group) - rank(b.group) || byId(a.group, b.group))
    .slice(0, maxGroups);
}

function byId(a: GroupSnapshot, b: GroupSnapshot): number {
  return a.id < b.id ? -1 : 1;
}

/** A group of another protocol may have commits too, so one that could not be read stays, unless it never can be. */
function mayBeReader(
  { id, protocolType, commits, error }: GroupSnapshot,
  knownGroups: readonly string[],
): boolean {
  if (READER_PROTOCOLS.has(protocolType)) return true;
  if (error === FORBIDDEN_GROUP) return knownGroups.includes(id);
  return error !== null || commits?.length !== 0;
}

/** A dead broker leaves the metadata, and the groups that only it held are then listed by nobody. */
function allGroupsHaveCoordinators(reading: Reading, metadata: ClusterMetadata): boolean {
  const commitLog = metadata.topics.find(({ name }) => name === '__consumer_offsets');
  if (commitLog?.partitions.every(({ leader }) => reading.links.has(leader)) ?? true) return true;
  reading.problems.add(
    'unreachable',
    'groups',
    'Some groups have no coordinator: part of __consumer_offsets is offline',
  );
  return false;
}

function reportUnread({ problems }: Reading, groups: readonly GroupSnapshot[]): void {
  const unread = groups.filter(({ commits }) => commits === null);
  for (const [forbidden, some] of groupBy(unread, ({ error }) => error === FORBIDDEN_GROUP)) {
    const subject = nameSome(
      'group',
      some.map(({ id }) => id),
    );
    if (forbidden) problems.add('forbidden', 'groups', `The Describe ACL is missing on ${subject}`);
    else problems.add('unreachable', 'groups', `The commits of ${subject} could not be read`);
  }
}

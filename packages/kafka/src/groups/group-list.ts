import type { GroupSnapshot, GroupType } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import { Failure } from '../cluster/failure';
import { onEachBroker, type Reading } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import { DescribeGroups, ListGroups } from '../messages';
import { ErrorCode, errorName } from '../wire/error-codes';

/** A group still to be filled in, and the broker to ask; none when no broker owns up to it. */
export interface LocatedGroup {
  group: GroupSnapshot;
  coordinator: BrokerLink | null;
}

export const FORBIDDEN_GROUP = 'Forbidden: the Describe ACL on this group is missing';
export const NO_COORDINATOR = "The group's coordinator is not available";

const GROUP_TYPES: readonly GroupType[] = ['classic', 'consumer', 'streams', 'share'];

export function explainGroupError(code: number): string {
  return code === ErrorCode.GROUP_AUTHORIZATION_FAILED
    ? FORBIDDEN_GROUP
    : `The group's coordinator answered ${errorName(code)}`;
}

/** Each broker lists the groups that it coordinates, which saves looking the coordinators up. */
export async function listGroups(
  reading: Reading,
  limit: TimeLimit,
): Promise<{ listed: Map<string, LocatedGroup>; complete: boolean }> {
  const listed = new Map<string, LocatedGroup>();
  const answered = await onEachBroker(reading, async (link) => {
    const reply = await link.send(ListGroups, {}, limit);
    if (reply instanceof Failure) {
      if (reply.stage === 'unsupported') {
        reading.problems.add('forbidden', 'groups', `Groups cannot be listed: ${reply.reason}`);
      } else if (reply.stage === 'throttled') {
        reading.problems.add(
          'unreachable',
          'groups',
          `Broker ${link.id} could not list its groups: ${reply.reason}`,
        );
      }
      return false;
    }
    for (const { id, protocolType, state, type } of reply.groups) {
      const known = GROUP_TYPES.find((each) => each === type.toLowerCase()) ?? 'classic';
      const group = { ...unreadGroup(id, known), protocolType, state: state || null };
      listed.set(id, { group, coordinator: link });
    }
    if (reply.errorCode === ErrorCode.NONE) return true;
    const message = `Broker ${link.id} could not list its groups (${errorName(reply.errorCode)})`;
    reading.problems.add('unreachable', 'groups', message);
    return false;
  });
  return { listed, complete: answered.every(Boolean) };
}

/**
 * Finds the coordinators of groups that no broker listed, by asking all of them: only the coordinator answers
 * without an error. FindCoordinator would do the same, but creates `__consumer_offsets` where that is missing.
 */
export async function locateGroups(
  reading: Reading,
  groups: readonly GroupSnapshot[],
  limit: TimeLimit,
): Promise<LocatedGroup[]> {
  if (groups.length === 0) return [];
  const located = new Map<string, LocatedGroup>(
    groups.map((group) => [group.id, { group, coordinator: null }]),
  );
  await onEachBroker(reading, async (link) => {
    const reply = await link.send(DescribeGroups, { ids: [...located.keys()] }, limit);
    for (const { id, errorCode, protocolType } of reply instanceof Failure ? [] : reply.groups) {
      const entry = located.get(id);
      if (!entry) continue;
      if (errorCode === ErrorCode.GROUP_AUTHORIZATION_FAILED) entry.group.error = FORBIDDEN_GROUP;
      if (errorCode !== ErrorCode.NONE && errorCode !== ErrorCode.GROUP_ID_NOT_FOUND) continue;
      entry.coordinator = link;
      entry.group.protocolType = protocolType;
    }
  });
  for (const { group, coordinator } of located.values()) {
    if (!coordinator) group.error ??= NO_COORDINATOR;
  }
  return [...located.values()];
}

export function unreadGroup(id: string, type: GroupType): GroupSnapshot {
  return { id, type, protocolType: 'consumer', state: null, members: null, commits: null, error: null };
}

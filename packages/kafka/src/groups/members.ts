import { type GroupMember, type GroupSnapshot, type GroupType, groupBy } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import { Failure } from '../cluster/failure';
import type { TimeLimit } from '../cluster/time-limit';
import { ConsumerGroupDescribe, DescribeGroups, ShareGroupDescribe, StreamsGroupDescribe } from '../messages';
import type { Api } from '../wire/api';
import { ErrorCode } from '../wire/error-codes';
import { type Assignment, mergeAssignment, parseClassicAssignment, streamsAssignment } from './assignments';

interface Described {
  id: string;
  errorCode: number;
  state: string;
  groupEpoch?: number;
  members: readonly Omit<GroupMember, 'assignment'>[];
}

type Describe = (link: BrokerLink, groups: readonly GroupSnapshot[], limit: TimeLimit) => Promise<void>;

function describeWith<Group extends Described>(
  api: Api<{ ids: readonly string[] }, { groups: readonly Group[] }>,
  assignmentOf: (group: Group, member: Group['members'][number]) => Assignment,
): Describe {
  return async (link, groups, limit) => {
    const byId = new Map(groups.map((group) => [group.id, group]));
    const reply = await link.send(api, { ids: [...byId.keys()] }, limit);
    for (const described of reply instanceof Failure ? [] : reply.groups) {
      const group = byId.get(described.id);
      // "Dead" is also the answer for a group that changed its type since it was listed.
      if (!group || described.errorCode !== ErrorCode.NONE || described.state === 'Dead') continue;
      group.state = described.state;
      group.epoch = described.groupEpoch;
      group.members = described.members.map((member) => ({
        id: member.id,
        clientId: member.clientId,
        // Java prints an address as `name/address`, and brokers leave the name out.
        host: member.host.replace(/^\//, ''),
        assignment: assignmentOf(described, member),
      }));
    }
  };
}

const DESCRIBE: Record<GroupType, Describe> = {
  classic: describeWith(DescribeGroups, (group, member) =>
    group.protocolType === 'consumer' ? parseClassicAssignment(member.assignment) : [],
  ),
  consumer: describeWith(ConsumerGroupDescribe, (_, member) => mergeAssignment(member.assignment.topics)),
  share: describeWith(ShareGroupDescribe, (_, member) => mergeAssignment(member.assignment.topics)),
  streams: describeWith(StreamsGroupDescribe, streamsAssignment),
};

/** Sets `members` and `state`, with one request for each type of group that has any members. */
export async function readMembers(
  link: BrokerLink,
  groups: readonly GroupSnapshot[],
  limit: TimeLimit,
): Promise<void> {
  for (const group of groups) if (group.state === 'Empty') group.members = [];
  const byType = groupBy(
    groups.filter(({ members }) => members === null),
    ({ type }) => type,
  );
  await Promise.all(Array.from(byType, ([type, ofType]) => DESCRIBE[type](link, ofType, limit)));
}

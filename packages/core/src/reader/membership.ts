import type { Reader } from '../model/reader';
import { shortName } from '../text/printable';

export interface Owner {
  clientId: string;
  host: string;
}

export function describeMember({ clientId, host }: Owner): string {
  return `${shortName(clientId)} at ${host}`;
}

/** A reader's members on one topic. */
export interface Membership {
  count: number;
  owners: Map<number, Owner>;
}

const NO_MEMBERS: Membership = { count: 0, owners: new Map() };

/** Looks up a reader's members by topic. It gives null when the members could not be read. */
export function membershipByTopic(reader: Reader | undefined): (topic: string) => Membership | null {
  if (!reader) return () => NO_MEMBERS;
  if (!reader.members) return () => null;
  const byTopic = new Map<string, Membership>();
  for (const { clientId, host, assignment } of reader.members) {
    for (const { topic, partitions } of assignment) {
      const membership = byTopic.get(topic) ?? { count: 0, owners: new Map() };
      byTopic.set(topic, membership);
      membership.count += 1;
      for (const partition of partitions) membership.owners.set(partition, { clientId, host });
    }
  }
  return (topic) => byTopic.get(topic) ?? (reader.rebalancing ? null : NO_MEMBERS);
}

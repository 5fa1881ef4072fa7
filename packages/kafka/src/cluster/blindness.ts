import type { StorageView } from '../topics/log-dirs';
import type { Reading } from './reading';

/**
 * Kafka shows a user without ACLs an empty cluster and no error. The log directories tell that from a cluster
 * that is truly empty: reading them takes Describe on the cluster, and they name every topic.
 */
export function reportBlindness(
  { problems }: Reading,
  seen: { topics: number; groups: number | null; storage: StorageView },
): void {
  const { access, holdsLogs } = seen.storage;
  if (seen.topics === 0 && (holdsLogs || access !== 'granted')) {
    const message =
      'These credentials see no topics. They probably lack ACLs: Tideline needs Describe and DescribeConfigs ' +
      'on the cluster and on topics, and Describe on groups';
    problems.add('forbidden', 'topics', message);
  } else if (seen.groups === 0 && access === 'denied') {
    const message = 'These credentials see no groups. They probably lack the Describe ACL on groups';
    problems.add('forbidden', 'groups', message);
  }
}

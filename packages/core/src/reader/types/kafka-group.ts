import type { Reader, ReaderList, ReaderTraits } from '../../model/reader';
import type { ClusterSnapshot, GroupSnapshot } from '../../model/snapshot';

export function groupsAsReaders({ groups, groupListComplete }: ClusterSnapshot): ReaderList {
  return { readers: groups.map(readerOf), complete: groupListComplete };
}

export function readerOf(group: GroupSnapshot): Reader {
  const { id, type, commits, members, state, epoch, error } = group;
  const rebalancing = Boolean(members?.length) && state !== 'Stable';
  const readerType = type === 'share' ? 'share-group' : 'consumer-group';
  return {
    name: id,
    readerType,
    type,
    traits: traitsOf(group),
    positions: commits,
    members,
    rebalancing,
    epoch,
    state,
    error,
  };
}

function traitsOf({ type, protocolType }: GroupSnapshot): ReaderTraits {
  const isShared = type === 'share';
  const assignsItself = type === 'classic' && protocolType === '';
  const positionsExpire = type === 'classic' && !assignsItself ? 'after-last-member' : 'after-last-commit';
  return {
    positionsExpire: isShared ? 'never' : positionsExpire,
    hasMembers: !assignsItself,
    movedByBroker: isShared,
    sharesPartitions: isShared,
    reportsItself: false,
    outlivesTopics: false,
  };
}

import type { Reader, ReaderList, ReaderTraits } from '../../model/reader';
import type { ClusterSnapshot, GroupSnapshot } from '../../model/snapshot';

export function groupsAsReaders({ groups, groupListComplete }: ClusterSnapshot): ReaderList {
  return { readers: groups.map(readerOf), complete: groupListComplete };
}

function readerOf(group: GroupSnapshot): Reader {
  const { id, type, commits, members, state, epoch, error } = group;
  const rebalancing = Boolean(members?.length) && state !== 'Stable';
  return {
    name: id,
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
  if (type === 'share')
    return { positionsExpire: 'never', hasMembers: true, movedByBroker: true, sharesPartitions: true };
  const assignsItself = type === 'classic' && protocolType === '';
  const positionsExpire = type === 'classic' && !assignsItself ? 'after-last-member' : 'after-last-commit';
  return { positionsExpire, hasMembers: !assignsItself, movedByBroker: false, sharesPartitions: false };
}

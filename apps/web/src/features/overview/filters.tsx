import { ACTIVITIES, type Activity, STATUSES, type Status } from '@tideline/core';
import { parseAsArrayOf, parseAsBoolean, parseAsString, parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { Query } from '../../client/request';
import { useClusterFilter } from '../../shell/cluster-filter';
import { useTeamFilter } from '../../shell/team-filter';
import { Select, Toggle } from '../../ui/choices';
import { ACTIVITY_LABELS } from '../../ui/status';

const PARSERS = {
  status: parseAsArrayOf(parseAsStringLiteral(STATUSES)).withDefault([]),
  activity: parseAsStringLiteral(ACTIVITIES),
  internal: parseAsBoolean.withDefault(false),
  q: parseAsString,
};

interface Filters {
  status: Status[];
  activity: Activity | null;
  internal: boolean;
}

export function useFilters(): [Filters, (change: Partial<Filters>) => unknown] {
  const [filters, set] = useQueryStates(PARSERS);
  return [filters, set];
}

/** What the overview's lists have in common. */
export function useFilterQuery(): Query<'/subscriptions'> {
  const [{ status, activity, internal, q }] = useQueryStates(PARSERS);
  return {
    cluster: useClusterFilter(),
    team: useTeamFilter(),
    q: q || undefined,
    status: status.join(',') || undefined,
    activity: activity ?? undefined,
    // A count that is clicked must lead to all that it counted.
    internal: internal || status.length > 0 ? undefined : 'false',
  };
}

const ACTIVITY_OPTIONS = [
  { value: '' as const, label: 'Any activity' },
  ...ACTIVITIES.map((value) => ({ value, label: ACTIVITY_LABELS[value] })),
];

export function FilterControls(): ReactNode {
  const [{ activity, internal }, change] = useFilters();
  return (
    <>
      <Select
        label="Activity"
        value={activity ?? ''}
        options={ACTIVITY_OPTIONS}
        onChange={(value) => change({ activity: value || null })}
      />
      <Toggle
        label="Internal topics"
        checked={internal}
        onChange={(checked) => change({ internal: checked })}
      />
    </>
  );
}

'use client';

import { ALERT_KINDS, SEVERITIES } from '@tideline/core';
import { useSearchParams } from 'next/navigation';
import { parseAsStringLiteral, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { Query } from '../../client/request';
import { ClusterFilter, useClusterFilter } from '../../shell/cluster-filter';
import { Page } from '../../shell/page-frame';
import { useTeamFilter } from '../../shell/team-filter';
import { SearchBox, usePageSearch } from '../../table/search-box';
import { lastRange } from '../../time/range';
import { useRange } from '../../time/use-range';
import { Select } from '../../ui/choices';
import { STATUS_LOOKS } from '../../ui/status';
import { AcknowledgeAllDialog } from '../decisions/acknowledge-all-dialog';
import { RetirementsTable } from '../decisions/retirements-table';
import { SilencesTable } from '../decisions/silences-table';
import { AlertPage } from './alert-page';
import { AlertsTable } from './alerts-table';
import { KIND_OPTIONS } from './labels';

const PARSERS = {
  kind: parseAsStringLiteral(ALERT_KINDS),
  severity: parseAsStringLiteral(SEVERITIES),
};

const KINDS = [{ value: '' as const, label: 'Any kind' }, ...KIND_OPTIONS];
const LEVELS = [
  { value: '' as const, label: 'Any severity' },
  ...SEVERITIES.map((value) => ({ value, label: STATUS_LOOKS[value].label })),
];

function PastAlerts({ filter }: { filter: Query<'/alerts'> }): ReactNode {
  return (
    <AlertsTable
      name=""
      title="Past alerts"
      note="In the chosen time range, newest first, each with the worst severity that it had."
      filter={{ ...filter, ...useRange().range, state: 'resolved' }}
      pageSize={20}
      empty={
        filter.q || filter.kind || filter.severity
          ? 'None in this range matches the filters'
          : 'None in this range'
      }
    />
  );
}

function AlertLists(): ReactNode {
  const [{ kind, severity }, set] = useQueryStates(PARSERS);
  const search = usePageSearch();
  const q = search.search || undefined;
  const filter = {
    q,
    cluster: useClusterFilter(),
    team: useTeamFilter(),
    kind: kind ?? undefined,
    severity: severity ?? undefined,
  };
  const actions = (
    <>
      <SearchBox label="Search by name" state={search} />
      <ClusterFilter />
      <Select
        label="Kind"
        value={kind ?? ''}
        options={KINDS}
        onChange={(value) => set({ kind: value || null })}
      />
      <Select
        label="Severity"
        value={severity ?? ''}
        options={LEVELS}
        onChange={(value) => set({ severity: value || null })}
      />
    </>
  );
  return (
    <Page title="Alerts" actions={actions} range={lastRange('90d')}>
      <AlertsTable
        name="open"
        title="Open alerts"
        note="What can still be saved comes first, by its deadline."
        actions={<AcknowledgeAllDialog filter={filter} />}
        filter={{ ...filter, state: 'open' }}
        pageSize={20}
        empty={q || kind || severity ? 'None matches the filters' : 'No alert is open'}
      />
      <div className="grid items-start gap-4 xl:grid-cols-2">
        <PastAlerts filter={filter} />
        <div className="flex min-w-0 flex-col gap-4">
          <SilencesTable />
          <RetirementsTable />
        </div>
      </div>
    </Page>
  );
}

export function AlertsPage(): ReactNode {
  const id = useSearchParams().get('id');
  return id ? <AlertPage key={id} id={id} /> : <AlertLists />;
}

import type { ApiAlert } from '@tideline/api';
import { Bell } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Query } from '../../client/request';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { PageLink } from '../../shell/links';
import { TeamIfMixed } from '../../shell/team-name';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LogTable } from '../../table/log-table';
import { Sentence } from '../../time/sentence';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { CAUSE_KIND_LABELS } from '../cause/cause';
import { AcknowledgeDialog } from '../decisions/acknowledge-dialog';
import { AlertSubject, kindLabel, SeverityBadge, shownSeverity, stateLabel, stateSince } from './labels';
import { lastedSeconds } from './lasted';

function Identity({ alert }: { alert: ApiAlert }): ReactNode {
  return (
    <>
      <div className="mb-1 sm:hidden">
        <SeverityBadge severity={shownSeverity(alert)} />
      </div>
      <Stack
        below={
          <>
            <span>{kindLabel(alert.kind)}</span>
            <span className={alert.resolution === 'mitigated' ? 'font-medium text-warning' : undefined}>
              {stateLabel(alert)}
            </span>
            {alert.cause && <span>{CAUSE_KIND_LABELS[alert.cause.kind]}</span>}
            {alert.state === 'firing' && !alert.pages && <span>no page</span>}
            <TeamIfMixed team={alert.team} />
            <ClusterIfSeveral cluster={alert.cluster} />
          </>
        }
      >
        <PageLink path="/alerts" params={{ id: alert.id }} className="row-link">
          <AlertSubject alert={alert} />
        </PageLink>
      </Stack>
    </>
  );
}

const ALERT_COLUMNS: Column<ApiAlert>[] = [
  {
    id: 'severity',
    header: 'Severity',
    from: 'sm',
    className: 'w-px',
    cell: (alert) => <SeverityBadge severity={shownSeverity(alert)} />,
  },
  {
    id: 'alert',
    header: 'Alert',
    className: 'sm:min-w-56 xl:min-w-80',
    cell: (alert) => <Identity alert={alert} />,
  },
  column.time('began', 'Began', (alert) => alert.activeAt, { numeric: true }),
  column.seconds('lasted', 'Lasted', (alert) => lastedSeconds(alert.activeAt, alert.resolvedAt), {
    from: 'sm',
  }),
];

const OPEN_COLUMNS: Column<ApiAlert>[] = [
  ...ALERT_COLUMNS.slice(0, 2),
  column.text('summary', 'What happens', (alert) => alert.summary, {
    from: 'lg',
    cell: (alert) => (
      <Sentence live about={alert}>
        {alert.summary}
      </Sentence>
    ),
  }),
  column.time('since', 'Since', stateSince, { numeric: true, from: 'sm' }),
  { id: 'action', header: 'Action', numeric: true, cell: (alert) => <AcknowledgeDialog alert={alert} /> },
];

interface AlertsTableProps {
  /** Prefixes the table's URL parameters. */
  name: string;
  title: string;
  note?: string;
  actions?: ReactNode;
  filter: Query<'/alerts'>;
  pageSize: number;
  empty: string;
}

export function AlertsTable({ name, filter, pageSize, empty, ...panel }: AlertsTableProps): ReactNode {
  const isOpen = filter.state === 'open';
  const query = { ...filter, sort: isOpen ? ('urgency' as const) : undefined, limit: pageSize };
  return (
    <LogTable
      {...panel}
      path="/alerts"
      query={query}
      rows={(data) => data.alerts}
      ranked={isOpen}
      columns={isOpen ? OPEN_COLUMNS : ALERT_COLUMNS}
      rowKey={(alert) => alert.id}
      name={name}
      empty={<Placeholder icon={Bell} title={empty} />}
    />
  );
}

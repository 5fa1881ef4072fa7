import type { ApiSubscriptionRow } from '@tideline/api';
import type { ReactNode } from 'react';
import { isKafkaGroup, READER_TYPE_LABELS } from '../../format/reader-types';
import { useStale } from '../../shell/app-state';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { SubscriptionLink } from '../../shell/links';
import { TeamIfMixed } from '../../shell/team-name';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { Sentence } from '../../time/sentence';
import { Meter } from '../../ui/meter';
import { Sparkline } from '../../ui/sparkline';
import { Stack } from '../../ui/stack';
import { ACTIVITY_LABELS } from '../../ui/status';
import { CAUSE_KIND_LABELS } from '../cause/cause';
import { DOUBTS, STANDINGS } from '../subscription/standing';
import { SubscriptionBadge, toneOf } from './subscription-badge';
import { TimeLeftCell } from './time-left';

type Row = ApiSubscriptionRow;

export function subscriptionKey({ cluster, group, topic }: Pick<Row, 'cluster' | 'group' | 'topic'>): string {
  return JSON.stringify([cluster, group, topic]);
}

function RowStatus({ row }: { row: Row }): ReactNode {
  return <SubscriptionBadge subscription={row} stale={useStale(row.cluster)} />;
}

function Identity({ row }: { row: Row }): ReactNode {
  const remarks = (
    <>
      <span>
        {row.status === 'unknown' && row.reason ? (
          <Sentence>{row.reason}</Sentence>
        ) : (
          ACTIVITY_LABELS[row.activity]
        )}
      </span>
      {row.cause && row.cause.kind !== row.activity && (
        <span className="text-ink">{CAUSE_KIND_LABELS[row.cause.kind]}</span>
      )}
      {!isKafkaGroup(row.readerType) && <span>{READER_TYPE_LABELS[row.readerType]}</span>}
      {row.staleSince && row.status !== 'unknown' && <span>Last known position</span>}
      {!row.dormant && STANDINGS[row.standing] && <span>{STANDINGS[row.standing]?.label}</span>}
      {row.doubt && <span>{DOUBTS[row.doubt]}</span>}
      {row.silenced && <span>Silenced</span>}
      {row.retired && <span>Retired</span>}
      {!row.sizeLimitChecked && <span>Size limit not checked</span>}
      {row.sizeLimitObserved && <span>Size limit as observed</span>}
      <TeamIfMixed team={row.team} />
      <ClusterIfSeveral cluster={row.cluster} />
    </>
  );
  return (
    <>
      <div className="mb-1 sm:hidden">
        <RowStatus row={row} />
      </div>
      <Stack below={remarks}>
        <SubscriptionLink {...row} />
      </Stack>
    </>
  );
}

/** Ids of sortable columns are the API's names for those sorts. */
export const SUBSCRIPTION_COLUMNS: Column<Row>[] = [
  {
    id: 'urgency',
    header: 'Status',
    sort: 'asc',
    from: 'sm',
    className: 'w-px',
    cell: (row) => <RowStatus row={row} />,
  },
  { id: 'group', header: 'Group on topic', sort: 'asc', cell: (row) => <Identity row={row} /> },
  {
    id: 'timeLeft',
    header: 'Time left',
    sort: 'asc',
    numeric: true,
    cell: (row) => <TimeLeftCell exposure={row} />,
  },
  {
    id: 'retentionUsed',
    header: 'Retention used',
    sort: 'desc',
    from: 'sm',
    className: 'w-[12em]',
    cell: (row) => <Meter share={row.retentionUsed} tone={toneOf(row)} />,
  },
  {
    id: 'recent',
    header: 'Recently',
    from: 'lg',
    className: 'w-px',
    cell: (row) => <Sparkline shares={row.sparkline} tone={toneOf(row)} />,
  },
  column.seconds('lagAge', 'Lag age', (row) => row.lagSeconds, { sort: 'desc', from: 'md' }),
  column.count('lag', 'Lag', (row) => row.lag, { sort: 'desc', from: 'md' }),
];

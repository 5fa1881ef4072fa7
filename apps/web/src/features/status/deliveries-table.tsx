import type { ApiDelivery } from '@tideline/api';
import { Send } from 'lucide-react';
import { parseAsBoolean, parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import type { Query } from '../../client/request';
import { sentenceCase } from '../../format/names';
import { useTeamFilter } from '../../shell/team-filter';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LogTable } from '../../table/log-table';
import { Sentence } from '../../time/sentence';
import { Time } from '../../time/time';
import { Badge } from '../../ui/badge';
import { Toggle } from '../../ui/choices';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';

export function DeliveryBadge({ delivery: { state, error } }: { delivery: ApiDelivery }): ReactNode {
  if (state === 'pending')
    return <Badge tone={error ? 'warning' : 'neutral'}>{error ? 'Retrying' : 'Waiting'}</Badge>;
  return <Badge tone={state === 'delivered' ? 'ok' : 'critical'}>{sentenceCase(state)}</Badge>;
}

function Message({
  delivery: { title, channel, reason, author, state, error, nextAttemptAt },
}: {
  delivery: ApiDelivery;
}): ReactNode {
  const remarks = (
    <>
      <span>{channel}</span>
      <span>
        {sentenceCase(reason)}
        {author && ` by ${author}`}
      </span>
      {error && state !== 'delivered' && <span className="text-critical">{error}</span>}
      {error && state === 'pending' && nextAttemptAt && (
        <span>
          next try <Time at={nextAttemptAt} />
        </span>
      )}
    </>
  );
  return (
    <Stack below={remarks}>
      <Sentence>{title}</Sentence>
    </Stack>
  );
}

const COLUMNS: Column<ApiDelivery>[] = [
  {
    id: 'state',
    header: 'State',
    className: 'w-px',
    cell: (delivery) => <DeliveryBadge delivery={delivery} />,
  },
  {
    id: 'message',
    header: 'Message',
    className: 'wrap-anywhere',
    cell: (delivery) => <Message delivery={delivery} />,
  },
  column.count('attempts', 'Attempts', (delivery) => delivery.attempts, { from: 'md' }),
  column.time('created', 'Queued', (delivery) => delivery.createdAt, { numeric: true, from: 'sm' }),
];

const PARSERS = { failing: parseAsBoolean.withDefault(false), cursor: parseAsString };

export function DeliveriesTable(): ReactNode {
  const [{ failing }, set] = useQueryStates(PARSERS);
  const query: Query<'/deliveries'> = {
    failing: failing ? 'true' : undefined,
    team: useTeamFilter(),
    limit: 10,
  };
  return (
    <LogTable
      title="Delivery log"
      actions={
        <Toggle
          label="Failures only"
          checked={failing}
          onChange={(checked) => set({ failing: checked, cursor: null })}
        />
      }
      path="/deliveries"
      query={query}
      rows={(data) => data.deliveries}
      columns={COLUMNS}
      rowKey={(delivery) => delivery.id}
      name=""
      empty={
        <Placeholder icon={Send} title={failing ? 'No delivery has failed' : 'Nothing has been sent yet'} />
      }
    />
  );
}

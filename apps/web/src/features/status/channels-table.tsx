import type { ApiChannel } from '@tideline/api';
import { reachOfChannel, UNOWNED } from '@tideline/core';
import { BellOff, Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { post } from '../../client/request';
import { useApi } from '../../client/use-api';
import { useTeamFilter } from '../../shell/team-filter';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LocalTable } from '../../table/local-table';
import { Badge } from '../../ui/badge';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { rememberedAuthor } from '../decisions/decision-form';
import { ActionButton } from '../decisions/operator-button';
import { DeliveryBadge } from './deliveries-table';

function TestOutcome({ id }: { id: string }): ReactNode {
  const delivery = useApi('/deliveries/{id}', { id }).data?.delivery;
  return <span role="status">{delivery && <DeliveryBadge delivery={delivery} />}</span>;
}

function TestSend({ channel }: { channel: string }): ReactNode {
  const [id, setId] = useState<string | null>(null);

  async function send(): Promise<void> {
    setId((await post('/channels/test', { channel, author: rememberedAuthor() })).delivery.id);
  }

  return (
    <span className="inline-flex flex-wrap items-center justify-end gap-2">
      {id && <TestOutcome key={id} id={id} />}
      <ActionButton icon={Send} action={send} reach={(teams, own) => reachOfChannel(teams, channel, own)}>
        Send a test
      </ActionButton>
    </span>
  );
}

function Health({ channel: { error, lastDeliveredAt } }: { channel: ApiChannel }): ReactNode {
  if (error !== null)
    return (
      <Stack below={error}>
        <Badge tone="critical">Failing</Badge>
      </Stack>
    );
  return lastDeliveredAt === null ? (
    <Badge tone="unknown">Not tried</Badge>
  ) : (
    <Badge tone="ok">Working</Badge>
  );
}

const COLUMNS: Column<ApiChannel>[] = [
  column.text('name', 'Channel', (channel) => channel.name, {
    cell: ({ name, type, pager }) => (
      <Stack below={pager ? `${type}, a pager` : type}>
        <span className="font-medium">{name}</span>
      </Stack>
    ),
  }),
  column.text('error', 'Health', (channel) => channel.error, {
    cell: (channel) => <Health channel={channel} />,
  }),
  column.count('pending', 'Waiting', (channel) => channel.pending, { from: 'sm' }),
  column.time('last', 'Last delivered', (channel) => channel.lastDeliveredAt, { numeric: true, from: 'md' }),
  { id: 'test', header: 'Action', numeric: true, cell: (channel) => <TestSend channel={channel.name} /> },
];

export function ChannelsTable({ channels }: { channels: ApiChannel[] }): ReactNode {
  const team = useTeamFilter();
  return (
    <LocalTable
      name="channels"
      title="Channels"
      columns={COLUMNS}
      rows={channels}
      rowKey={(channel) => channel.name}
      empty={
        team ? (
          <Placeholder
            icon={BellOff}
            tone="warning"
            title={team === UNOWNED ? 'There is no shared channel' : `Team ${team} has no channel of its own`}
          />
        ) : (
          <Placeholder icon={BellOff} tone="warning" title="Alerts go nowhere but this dashboard">
            Start Tideline with <code>--webhook URL</code>, or add channels to its config file.
          </Placeholder>
        )
      }
    />
  );
}

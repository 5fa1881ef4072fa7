import type { ApiRaise } from '@tideline/api';
import { shortList } from '@tideline/core';
import { Undo2 } from 'lucide-react';
import { parseAsBoolean, parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useClusterFilter } from '../../shell/cluster-filter';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { TopicLink } from '../../shell/links';
import { useTeamFilter } from '../../shell/team-filter';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LogTable } from '../../table/log-table';
import { Sentence } from '../../time/sentence';
import { Button } from '../../ui/button';
import { Toggle } from '../../ui/choices';
import { Dialog } from '../../ui/dialog';
import { Stack } from '../../ui/stack';
import { show } from '../../ui/values';
import { PermanentDialog } from './actions';
import { RaiseBadge } from './labels';
import { RaiseDetails } from './topic-raise';

function UndoDialog({ raise }: { raise: ApiRaise }): ReactNode {
  return (
    <Dialog
      trigger={<Button icon={Undo2}>Undo</Button>}
      title={`The raise on ${raise.topic}`}
      description="It goes back to the values from before the first raise."
    >
      {() => (
        <div className="flex flex-col items-start gap-3">
          <RaiseDetails raise={raise} />
          <PermanentDialog raise={raise} />
        </div>
      )}
    </Dialog>
  );
}

const COLUMNS: Column<ApiRaise>[] = [
  {
    id: 'topic',
    header: 'Topic',
    cell: (raise) => (
      <Stack
        below={
          <>
            <span>{raise.change}</span>
            <ClusterIfSeveral cluster={raise.cluster} />
          </>
        }
      >
        <TopicLink {...raise} className="font-medium" />
      </Stack>
    ),
  },
  { id: 'state', header: 'State', cell: (raise) => <RaiseBadge raise={raise} /> },
  column.text('why', 'Why', (raise) => raise.summary, {
    from: 'lg',
    cell: (raise) => <Sentence>{raise.summary}</Sentence>,
  }),
  column.text('for', 'For', (raise) => shortList(raise.neededBy, 'group'), { from: 'md' }),
  column.time('since', 'Raised', (raise) => raise.openedAt, { from: 'md' }),
  {
    id: 'disk',
    header: 'Extra disk, with replicas',
    numeric: true,
    from: 'sm',
    cell: (raise) => raise.state !== 'ended' && show.bytes(raise.extraBytes),
  },
  {
    id: 'undo',
    header: 'Action',
    numeric: true,
    cell: (raise) => raise.state !== 'ended' && <UndoDialog raise={raise} />,
  },
];

export function RaisesTable(): ReactNode {
  const [{ past }, set] = useQueryStates({
    past: parseAsBoolean.withDefault(false),
    'raises.cursor': parseAsString,
  });
  return (
    <LogTable
      title="Raises"
      note="Limits that went up for a reader at risk, by hand or by a hold."
      path="/raises"
      query={{
        cluster: useClusterFilter(),
        team: useTeamFilter(),
        ended: past ? undefined : 'false',
        limit: 10,
      }}
      rows={(data) => data.raises}
      columns={COLUMNS}
      rowKey={(raise) => raise.id}
      name="raises"
      actions={
        <Toggle
          label="Ended too"
          checked={past}
          onChange={(checked) => set({ past: checked, 'raises.cursor': null })}
        />
      }
      empty={<p className="px-4 py-3 text-muted">No raise is waiting to be undone.</p>}
    />
  );
}

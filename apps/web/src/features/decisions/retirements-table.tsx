import type { ApiRetirement } from '@tideline/api';
import { Archive, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { remove } from '../../client/request';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LogTable } from '../../table/log-table';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { rememberedAuthor } from './decision-form';
import { MatchText } from './match';
import { ActionButton } from './operator-button';
import { RetireDialog } from './retire-dialog';

export function UndoRetirementButton({ id }: { id: string }): ReactNode {
  return (
    <ActionButton icon={Undo2} action={() => remove('/retirements/{id}', { id, author: rememberedAuthor() })}>
      Undo
    </ActionButton>
  );
}

const COLUMNS: Column<ApiRetirement>[] = [
  {
    id: 'match',
    header: 'Matches',
    cell: ({ match, reason, author }) => (
      <Stack
        below={
          <span className="wrap-anywhere">
            {reason} · by {author}
          </span>
        }
      >
        <MatchText match={match} />
      </Stack>
    ),
  },
  column.time('since', 'Since', (retirement) => retirement.createdAt, { from: 'sm' }),
  { id: 'undo', header: 'Action', numeric: true, cell: ({ id }) => <UndoRetirementButton id={id} /> },
];

export function RetirementsTable(): ReactNode {
  return (
    <LogTable
      title="Retirements"
      path="/retirements"
      query={{ limit: 10 }}
      rows={(data) => data.retirements}
      columns={COLUMNS}
      rowKey={(retirement) => retirement.id}
      name="retirements"
      actions={<RetireDialog />}
      empty={<Placeholder icon={Archive} title="Nothing is retired" />}
    />
  );
}

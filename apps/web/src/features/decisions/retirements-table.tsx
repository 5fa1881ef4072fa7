import type { ApiRetirement } from '@tideline/api';
import { Archive } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTeamFilter } from '../../shell/team-filter';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LogTable } from '../../table/log-table';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { MatchText } from './match';
import { RetireDialog } from './retire-dialog';
import { UndoRetirementButton } from './take-back';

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
  {
    id: 'undo',
    header: 'Action',
    numeric: true,
    cell: (retirement) => <UndoRetirementButton retirement={retirement} />,
  },
];

export function RetirementsTable(): ReactNode {
  return (
    <LogTable
      title="Retirements"
      path="/retirements"
      query={{ team: useTeamFilter(), limit: 10 }}
      rows={(data) => data.retirements}
      columns={COLUMNS}
      rowKey={(retirement) => retirement.id}
      name="retirements"
      actions={<RetireDialog />}
      empty={<Placeholder icon={Archive} title="Nothing is retired" />}
    />
  );
}

import type { ApiSilence } from '@tideline/api';
import { BellOff } from 'lucide-react';
import { parseAsBoolean, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { csvUrl, remove } from '../../client/request';
import { useApi } from '../../client/use-api';
import { sentenceCase } from '../../format/names';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LogTable } from '../../table/log-table';
import { useCursor } from '../../table/use-cursor';
import { Badge } from '../../ui/badge';
import { Toggle } from '../../ui/choices';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { kindLabel } from '../alerts/labels';
import { rememberedAuthor } from './decision-form';
import { MatchText } from './match';
import { ActionButton } from './operator-button';
import { SilenceDialog } from './silence-dialog';

export function EndSilenceButton({ silence }: { silence: ApiSilence }): ReactNode {
  return (
    <ActionButton action={() => remove('/silences/{id}', { id: silence.id, author: rememberedAuthor() })}>
      End now
    </ActionButton>
  );
}

function describe({ reason, author, kind, plannedWork, expiredBy }: ApiSilence): ReactNode {
  const remarks = [
    reason,
    `by ${author}`,
    kind && `${kindLabel(kind)} only`,
    plannedWork && 'planned work',
    expiredBy && `ended by ${expiredBy}`,
  ];
  return <span className="wrap-anywhere">{remarks.filter(Boolean).join(' · ')}</span>;
}

const COLUMNS: Column<ApiSilence>[] = [
  {
    id: 'match',
    header: 'Matches',
    className: 'min-w-40',
    cell: (silence) => (
      <Stack below={describe(silence)}>
        <MatchText match={silence.match} />
      </Stack>
    ),
  },
  {
    id: 'state',
    header: 'State',
    from: 'sm',
    cell: ({ state }) => <Badge tone={state === 'active' ? 'sea' : 'neutral'}>{sentenceCase(state)}</Badge>,
  },
  column.time('starts', 'Starts', (silence) => silence.startsAt, { from: 'md' }),
  column.time('ends', 'Ends', (silence) => silence.expiredAt ?? silence.endsAt),
  {
    id: 'end',
    header: 'Action',
    numeric: true,
    cell: (silence) => silence.state !== 'ended' && <EndSilenceButton silence={silence} />,
  },
];

export function SilencesTable(): ReactNode {
  const [ended, setEnded] = useQueryState('silences.ended', parseAsBoolean.withDefault(false));
  const cursor = useCursor('silences');
  const query = { ended: `${ended}`, limit: 10, cursor: cursor.at } as const;

  function showEnded(checked: boolean): void {
    cursor.moveTo(null);
    void setEnded(checked);
  }

  return (
    <LogTable
      title="Silences"
      resource={useApi('/silences', query)}
      rows={(data) => data.silences}
      columns={COLUMNS}
      rowKey={(silence) => silence.id}
      cursor={cursor}
      csvHref={csvUrl('/silences', query)}
      actions={
        <>
          <Toggle label="Ended" checked={ended} onChange={showEnded} />
          <SilenceDialog />
        </>
      }
      empty={<Placeholder icon={BellOff} title={ended ? 'No silence has ended' : 'Nothing is silenced'} />}
    />
  );
}

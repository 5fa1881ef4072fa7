import type { ApiListedSilence } from '@tideline/api';
import { formatCount } from '@tideline/core';
import { BellOff } from 'lucide-react';
import { parseAsBoolean, parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { sentenceCase } from '../../format/names';
import { useTeamFilter } from '../../shell/team-filter';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LogTable } from '../../table/log-table';
import { Badge } from '../../ui/badge';
import { Toggle } from '../../ui/choices';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { kindLabel } from '../alerts/labels';
import { MatchText } from './match';
import { SilenceDialog } from './silence-dialog';
import { EndSilenceButton } from './take-back';

function describe({ reason, author, kind, plannedWork, expiredBy, brokenBy }: ApiListedSilence): ReactNode {
  const remarks = [
    reason,
    `by ${author}`,
    kind && `${kindLabel(kind)} only`,
    plannedWork && 'planned work',
    brokenBy > 0 && `broken by ${formatCount(brokenBy, 'alert')}`,
    expiredBy && `ended by ${expiredBy}`,
  ];
  return <span className="wrap-anywhere">{remarks.filter(Boolean).join(' · ')}</span>;
}

const COLUMNS: Column<ApiListedSilence>[] = [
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
    cell: ({ state, brokenBy }) =>
      brokenBy > 0 ? (
        <Badge tone="warning">Broken</Badge>
      ) : (
        <Badge tone={state === 'active' ? 'sea' : 'neutral'}>{sentenceCase(state)}</Badge>
      ),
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

const PARSERS = { 'silences.ended': parseAsBoolean.withDefault(false), 'silences.cursor': parseAsString };

export function SilencesTable(): ReactNode {
  const [{ 'silences.ended': ended }, set] = useQueryStates(PARSERS);
  const query = { ended: `${ended}`, team: useTeamFilter(), limit: 10 } as const;

  const showEnded = (checked: boolean): unknown =>
    set({ 'silences.ended': checked, 'silences.cursor': null });

  return (
    <LogTable
      title="Silences"
      path="/silences"
      query={query}
      rows={(data) => data.silences}
      columns={COLUMNS}
      rowKey={(silence) => silence.id}
      name="silences"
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

import type { ApiVolume } from '@tideline/api';
import { DEFAULT_ALERT_SETTINGS, SECOND } from '@tideline/core';
import { HardDrive } from 'lucide-react';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { ClusterIfSeveral } from '../../shell/cluster-name';
import { useTeamFilter } from '../../shell/team-filter';
import { IfRead } from '../../shell/unread-clusters';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LocalTable } from '../../table/local-table';
import { Meter } from '../../ui/meter';
import { Placeholder } from '../../ui/placeholder';
import { Stack } from '../../ui/stack';
import { TONES, type Tone } from '../../ui/tone';
import { Muted, NotAvailable, show } from '../../ui/values';
import { forecastColumn } from './forecast-column';
import { VolumeChart } from './volume-chart';
import { VolumeTopics } from './volume-topics';

const volumeKey = ({ cluster, broker, path }: ApiVolume): string => `${cluster}:${broker}:${path}`;

function useChosenVolume(): [string | null, (key: string) => unknown] {
  return useQueryState('volume', parseAsString);
}

/** By the default lines, as the API does not tell the configured ones. */
function toneOf({ used, timeToFullSeconds }: ApiVolume): Tone {
  const leftMs = (timeToFullSeconds ?? Number.POSITIVE_INFINITY) * SECOND;
  const { volumeCriticalMs, volumeCriticalUsed, volumeWarningMs } = DEFAULT_ALERT_SETTINGS;
  if (leftMs < volumeCriticalMs || (used ?? 0) >= volumeCriticalUsed) return 'critical';
  return leftMs < volumeWarningMs ? 'warning' : 'sea';
}

function VolumeName({ volume }: { volume: ApiVolume }): ReactNode {
  const [, choose] = useChosenVolume();
  return (
    <Stack
      below={
        <>
          <span className="wrap-anywhere">{volume.error ?? volume.path}</span>
          <ClusterIfSeveral cluster={volume.cluster} />
        </>
      }
    >
      <button
        type="button"
        className="row-link"
        title="Chart this volume"
        onClick={() => choose(volumeKey(volume))}
      >
        Broker {volume.broker}
      </button>
    </Stack>
  );
}

function TimeToFull({ volume }: { volume: ApiVolume }): ReactNode {
  if (volume.timeToFullSeconds === null)
    return volume.outlook === 'stable' ? (
      <Muted>Not filling</Muted>
    ) : (
      <NotAvailable reason="Growth is not known yet" />
    );
  const tone = toneOf(volume);
  return (
    <span className={tone === 'sea' ? undefined : `font-semibold ${TONES[tone].text}`}>
      {show.seconds(volume.timeToFullSeconds)}
    </span>
  );
}

const COLUMNS: Column<ApiVolume>[] = [
  column.text('volume', 'Volume', volumeKey, {
    sort: 'asc',
    cell: (volume) => <VolumeName volume={volume} />,
  }),
  column.seconds('full', 'Time to full', (volume) => volume.timeToFullSeconds, {
    sort: 'asc',
    cell: (volume) => <TimeToFull volume={volume} />,
  }),
  {
    id: 'used',
    header: 'Used',
    sort: 'desc',
    className: 'sm:w-48',
    value: (volume) => volume.used,
    cell: (volume) => <Meter share={volume.used} tone={toneOf(volume)} />,
  },
  column.bytes('free', 'Free', (volume) => volume.freeBytes, { sort: 'asc', from: 'sm' }),
  column.bytes('total', 'Capacity', (volume) => volume.totalBytes, { from: 'md' }),
  column.bytes('logs', 'Watched logs', (volume) => volume.logBytes, { from: 'lg' }),
  forecastColumn('The write rates are not known yet', {
    csvHeader: 'Growth a day',
    sort: 'desc',
    from: 'md',
  }),
];

export function Volumes({ volumes }: { volumes: ApiVolume[] }): ReactNode {
  const [chosenKey] = useChosenVolume();
  const team = useTeamFilter();
  const chosen = volumes.find((volume) => volumeKey(volume) === chosenKey) ?? volumes[0];
  return (
    <>
      <LocalTable
        name="volumes"
        title="Volumes"
        note={`Soonest full first, allowing for what retention will delete. Choose one to chart it.${team ? " These hold the team's topics. The watched logs are its own; the other figures are the whole volume's." : ''}`}
        columns={COLUMNS}
        rows={volumes}
        rowKey={volumeKey}
        pageSize={8}
        empty={
          <IfRead>
            <Placeholder icon={HardDrive} tone="unknown" title="No volumes are reported">
              The cluster withholds them{team && ', or the team has no topics'}.
            </Placeholder>
          </IfRead>
        }
      />
      {chosen && (
        <div className="grid grid-cols-1 gap-4 lg:grid-cols-[minmax(0,1fr)_28rem]">
          <VolumeChart key={volumeKey(chosen)} volume={chosen} />
          <VolumeTopics volume={chosen} />
        </div>
      )}
    </>
  );
}

import { ChartLine, FileWarning } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { CsvButton } from '../table/csv-button';
import { Panel } from '../ui/panel';
import { Placeholder } from '../ui/placeholder';
import { hasDamage } from './frame';
import { Legend, nextSelection } from './legend';
import type { ChartFrame } from './model';
import { Plot, type PlotProps } from './plot';

interface TimeChartProps extends PlotProps {
  note?: ReactNode;
  actions?: ReactNode;
  className?: string;
}

function NoSamples({ frame }: { frame: ChartFrame }): ReactNode {
  return hasDamage(frame) ? (
    <Placeholder icon={FileWarning} title="Damaged history">
      Samples in this range were stored, but cannot be read. A range of over two days may still show them.
    </Placeholder>
  ) : (
    <Placeholder icon={ChartLine} title="No samples in this range">
      This figure was not measured then. A wider range may have some.
    </Placeholder>
  );
}

export function TimeChart({ note, actions, className, ...plot }: TimeChartProps): ReactNode {
  const { title, points, series, unit, frame } = plot;
  const [selected, setSelected] = useState<string[]>([]);
  const isolated = series.filter(({ key }) => selected.includes(key));
  const shown = isolated.length > 0 ? isolated : series;
  const hasSamples = points.some((point) => series.some(({ key }) => typeof point.values[key] === 'number'));

  const rows = (): (string | number | null)[][] => [
    ['time', ...series.map(({ label, csvHeader = label }) => `${csvHeader} (${unit.name})`)],
    ...points.map((point) => [
      new Date(point.at).toISOString(),
      ...series.map(({ key }) => point.values[key] ?? null),
    ]),
  ];

  return (
    <Panel
      title={title}
      note={note}
      className={className}
      actions={
        <>
          {actions}
          <CsvButton name={title} rows={rows} />
        </>
      }
    >
      {hasSamples ? (
        <>
          <Plot {...plot} series={shown} />
          <Legend
            series={series}
            shown={shown}
            frame={frame}
            onPick={(key, adding) => setSelected(nextSelection(selected, key, adding))}
          />
        </>
      ) : (
        <NoSamples frame={frame} />
      )}
    </Panel>
  );
}

import type { ApiPartitionPoint, ApiTopic, ApiTopicSeries } from '@tideline/api';
import type { ReactNode } from 'react';
import { chartPoints, frameOf, hasDamage } from '../../chart/frame';
import { type ChartPoint, COLORS, numberedColor } from '../../chart/model';
import { TimeChart } from '../../chart/time-chart';
import { UNITS, type Unit } from '../../chart/units';
import { Loaded } from '../../client/loaded';
import { useApi } from '../../client/use-api';
import { formatWhole } from '../../format/numbers';
import { SEGMENT_SOURCES } from '../../format/settings';
import { useRange } from '../../time/use-range';
import { PartitionSelect, usePartition } from './partition-choice';
import { type Lines, withSizeLimit } from './size-limit';

interface Measure {
  title: string;
  key: Exclude<keyof ApiPartitionPoint, 'at'>;
  unit: Unit;
}

const MEASURES: Measure[] = [
  { title: 'Size', key: 'sizeBytes', unit: UNITS.bytes },
  { title: 'Segments', key: 'segments', unit: UNITS.count },
  { title: 'Write rate', key: 'writeBytesPerSecond', unit: UNITS.byteRate },
];

function inTotal(history: ApiTopicSeries, key: Measure['key'], label: string): Lines {
  return {
    series: [{ key, label, color: COLORS.main, look: 'area' }],
    points: chartPoints(history.points, (point) => ({ [key]: point[key] })),
  };
}

function byPartition({ partitions }: ApiTopicSeries, key: Measure['key']): Lines {
  const points = new Map<string, ChartPoint>();
  for (const { partition, points: own } of partitions) {
    for (const point of own) {
      const merged = points.get(point.at) ?? { at: Date.parse(point.at), values: {} };
      merged.values[`p${partition}`] = point[key];
      points.set(point.at, merged);
    }
  }
  const numbers = partitions.map(({ partition }) => partition).sort((a, b) => a - b);
  return {
    series: numbers.map((partition) => ({
      key: `p${partition}`,
      label: `P${partition}`,
      color: numberedColor(partition),
    })),
    points: Array.from(points.values()).sort((a, b) => a.at - b.at),
  };
}

function Charts({ history, topic }: { history: ApiTopicSeries; topic: ApiTopic | undefined }): ReactNode {
  const frame = frameOf(history);
  const partitionFrame = frameOf({ ...history, damaged: history.damagedInPartitions });
  const count = topic?.partitionCount ?? history.partitions.length;
  const drawn = history.partitions.length;
  const showsPartitions = drawn > 0 || hasDamage(partitionFrame);
  const chosen =
    drawn > 1 && drawn < count ? `The ${drawn} largest of ${formatWhole(count)} partitions.` : null;
  const source = topic?.segmentsSource ? `${SEGMENT_SOURCES[topic.segmentsSource]}.` : null;
  return (
    <div className="grid gap-4 md:grid-cols-2">
      {MEASURES.map(({ title, key, unit }) => {
        const notes = [key === 'segments' && source, key === 'sizeBytes' && "The leaders' copy."];
        const shared = { unit, height: key === 'sizeBytes' ? 210 : 160 };
        const limited = (lines: Lines, of: 'topic' | 'partition'): Lines =>
          key === 'sizeBytes' ? withSizeLimit(lines, history, topic?.config, of) : lines;
        return (
          <div key={key} className="contents">
            <TimeChart
              {...shared}
              frame={frame}
              title={`${title}, in total`}
              note={notes.filter(Boolean).join(' ')}
              className={showsPartitions ? undefined : 'md:col-span-2'}
              {...limited(inTotal(history, key, title), 'topic')}
            />
            {showsPartitions && (
              <TimeChart
                {...shared}
                {...limited(byPartition(history, key), 'partition')}
                frame={partitionFrame}
                title={`${title}, by partition`}
                note={[...notes, chosen].filter(Boolean).join(' ')}
                actions={
                  key === 'sizeBytes' && (
                    <PartitionSelect count={count} allLabel={count > 10 ? 'The largest' : 'All partitions'} />
                  )
                }
              />
            )}
          </div>
        );
      })}
    </div>
  );
}

/** Needs only the names, since history outlives its topic. */
export function TopicHistory({
  names,
  topic,
}: {
  names: { cluster: string; topic: string };
  topic?: ApiTopic;
}): ReactNode {
  const [partition] = usePartition();
  const resource = useApi('/topic/series', {
    ...names,
    ...useRange().range,
    partitions: partition?.toString(),
  });
  return (
    <div id="history" className="flex scroll-mt-4 flex-col gap-4">
      <Loaded resource={resource} framed>
        {(history) => <Charts history={history} topic={topic} />}
      </Loaded>
    </div>
  );
}

import type { ApiSegmentMap, ApiSubscriptionDetail } from '@tideline/api';
import { formatCount, printable } from '@tideline/core';
import { Layers } from 'lucide-react';
import type { ReactNode } from 'react';
import { SEGMENT_SOURCES } from '../../format/settings';
import { type Column, exportRows } from '../../table/column';
import { column } from '../../table/column-kinds';
import { CsvButton } from '../../table/csv-button';
import { Table } from '../../table/table';
import { Select } from '../../ui/choices';
import { Panel } from '../../ui/panel';
import { Placeholder } from '../../ui/placeholder';
import { isAtRisk, STATUS_LOOKS } from '../../ui/status';
import { hasNoCommit } from '../subscription/commitless';
import { usePartition } from '../topic/partition-choice';
import { SEGMENTS_PANEL_ID } from './drawn-partition';
import type { Span } from './layout';
import { LogPicture } from './log-picture';

const TITLE = 'The log, as its segments';

const COLUMNS: Column<Span>[] = [
  column.offset('from', 'From offset', (span) => span.from),
  column.offset('to', 'Up to', (span) => span.to),
  column.count('segments', 'Segments', (span) => span.segments),
  column.bytes('size', 'Size', (span) => span.sizeBytes),
  column.time('expires', 'Expected deletion', (span) => span.expiresAt, { numeric: true }),
];

function describe({ partition, spans, source }: ApiSegmentMap): string {
  const count = spans.reduce((sum, span) => sum + span.segments, 0);
  return `Partition ${partition}, oldest first. ${formatCount(count, 'segment')}. ${SEGMENT_SOURCES[source]}. Kafka deletes whole segments, read or not.`;
}

function PartitionChoice({
  partitions,
  chosen,
}: Pick<ApiSubscriptionDetail, 'partitions'> & { chosen: number | null }): ReactNode {
  const [, choose] = usePartition();
  if (partitions.length < 2) return null;
  const options = partitions
    .toSorted((a, b) => a.partition - b.partition)
    .map(({ partition, status }) => ({
      value: String(partition),
      label: `Partition ${partition}: ${STATUS_LOOKS[status].label}`,
    }));
  // A select shows its first option for a value that it lacks, and that one could then not be chosen.
  if (partitions.every(({ partition }) => partition !== chosen))
    options.unshift({ value: String(chosen), label: 'Choose a partition' });
  return (
    <Select
      label="Partition to draw"
      value={String(chosen)}
      options={options}
      onChange={(value) => choose(Number(value))}
    />
  );
}

function whyNoSegments({ partitions, topic }: ApiSubscriptionDetail, chosen: number | null): string {
  if (chosen !== null && partitions.length > 0 && partitions.every(({ partition }) => partition !== chosen))
    return `The topic has no partition ${chosen}.`;
  return topic.config?.tiered
    ? 'The topic is tiered, and its remote segments cannot be seen.'
    : 'The log is empty, or its offsets or sizes could not be read.';
}

export function SegmentsPanel({ detail }: { detail: ApiSubscriptionDetail }): ReactNode {
  const { segmentMaps, partitions } = detail;
  const [asked] = usePartition();
  const chosen = asked ?? segmentMaps[0]?.partition ?? null;
  const map = segmentMaps.find((one) => one.partition === chosen);
  const choice = <PartitionChoice partitions={partitions} chosen={chosen} />;
  if (!map || map.spans.length === 0) {
    return (
      <Panel id={SEGMENTS_PANEL_ID} title={TITLE} actions={choice}>
        <Placeholder icon={Layers} title="No segments to draw">
          {whyNoSegments(detail, chosen)}
        </Placeholder>
      </Panel>
    );
  }
  const partition = partitions.find((one) => one.partition === map.partition);
  const status = partition?.status ?? 'unknown';
  const noCommit = partition && hasNoCommit(partition) ? partition : null;
  const actions = (
    <>
      {choice}
      <CsvButton name="Segments" rows={() => exportRows(COLUMNS, map.spans)} />
    </>
  );
  return (
    <Panel id={SEGMENTS_PANEL_ID} title={TITLE} note={describe(map)} actions={actions}>
      {noCommit && (
        <p className="wrap-anywhere pb-1">
          Partition {map.partition} has no commit, and{' '}
          {noCommit.owner
            ? printable(`its owner is ${noCommit.owner.clientId} at ${noCommit.owner.host}`)
            : 'nobody owns it'}
          .
        </p>
      )}
      <div className="pt-1">
        <LogPicture
          map={map}
          noCommit={noCommit}
          tone={isAtRisk(status) ? STATUS_LOOKS[status].tone : 'sea'}
        />
      </div>
      <details className="mt-2 -mb-2">
        <summary className="py-1 text-muted text-xs">The same as a table</summary>
        <Table
          label="Segments"
          columns={COLUMNS}
          rows={map.spans}
          rowKey={(span) => `${span.from} ${span.to}`}
          empty={null}
        />
      </details>
    </Panel>
  );
}

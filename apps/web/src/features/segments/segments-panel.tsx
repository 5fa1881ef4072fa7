import type { ApiSegmentMap, ApiSubscriptionDetail } from '@tideline/api';
import { formatCount, printable } from '@tideline/core';
import { Layers } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { SEGMENT_SOURCES } from '../../format/settings';
import { type Column, exportRows } from '../../table/column';
import { column } from '../../table/column-kinds';
import { CsvButton } from '../../table/csv-button';
import { Table } from '../../table/table';
import { Segmented } from '../../ui/choices';
import { Panel } from '../../ui/panel';
import { Placeholder } from '../../ui/placeholder';
import { isAtRisk, STATUS_LOOKS } from '../../ui/status';
import { hasNoCommit } from '../subscription/commitless';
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

export function SegmentsPanel({
  detail: { segmentMaps, partitions, topic },
}: {
  detail: ApiSubscriptionDetail;
}): ReactNode {
  const [chosen, choose] = useState<string | null>(null);
  const map = segmentMaps.find((one) => String(one.partition) === chosen) ?? segmentMaps[0];
  if (!map || map.spans.length === 0) {
    return (
      <Panel title={TITLE}>
        <Placeholder icon={Layers} title="No segments to draw">
          {topic.config?.tiered
            ? 'The topic is tiered, and its remote segments cannot be seen.'
            : 'The log is empty, or its offsets or sizes could not be read.'}
        </Placeholder>
      </Panel>
    );
  }
  const partition = partitions.find((one) => one.partition === map.partition);
  const status = partition?.status ?? 'unknown';
  const noCommit = partition && hasNoCommit(partition) ? partition : null;
  const options = segmentMaps.map(({ partition }) => ({ value: String(partition), label: `P${partition}` }));
  const actions = (
    <>
      {options.length > 1 && (
        <Segmented
          label="Most endangered partitions"
          value={String(map.partition)}
          options={options}
          onChange={choose}
        />
      )}
      <CsvButton name="Segments" rows={() => exportRows(COLUMNS, map.spans)} />
    </>
  );
  return (
    <Panel title={TITLE} note={describe(map)} actions={actions}>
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
        <summary className="py-1 text-muted text-xs">Each segment</summary>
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

import type { ApiEvent } from '@tideline/api';
import { groupBy, shortList } from '@tideline/core';
import { History } from 'lucide-react';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { useApi } from '../../client/use-api';
import type { Column } from '../../table/column';
import { column } from '../../table/column-kinds';
import { LocalTable } from '../../table/local-table';
import { Sentence } from '../../time/sentence';
import { Placeholder } from '../../ui/placeholder';

const MOST_EVENTS = 300;

type Row = ApiEvent & { topics: string[] };

const COLUMNS: Column<Row>[] = [
  column.time('at', 'Seen', (row) => row.at, { className: 'w-px' }),
  column.text('event', 'Event', (row) => row.message, {
    cell: (row) => <Sentence about={row}>{row.message}</Sentence>,
  }),
];

const GROUP_COLUMNS: Column<Row>[] = [
  ...COLUMNS,
  column.text('topics', 'Topics', (row) => shortList(row.topics, 'topic'), { from: 'sm' }),
];

function keyOf({ at, message }: ApiEvent): string {
  return `${at} ${message}`;
}

/** What happens to a whole group is on record once for each of its topics. */
function mergeTopics(events: readonly ApiEvent[]): Row[] {
  return [...groupBy(events, keyOf).values()].map((alike) => ({
    ...alike[0],
    topics: alike.map(({ topic }) => topic),
  }));
}

/** Members that came and went, rebalances, stops and rewinds. With a topic, the changes to that too. */
export function EventsTable({
  names,
}: {
  names: { cluster: string; group: string; topic?: string };
}): ReactNode {
  return (
    <Loaded resource={useApi('/events', { ...names, limit: MOST_EVENTS })} framed>
      {({ events, nextCursor }) => (
        <LocalTable
          name="events"
          title="Events"
          note={nextCursor === null ? 'Newest first.' : 'Newest first. The API has older ones.'}
          columns={names.topic === undefined ? GROUP_COLUMNS : COLUMNS}
          rows={mergeTopics(events)}
          rowKey={keyOf}
          pageSize={8}
          empty={<Placeholder icon={History} title="No change seen" />}
        />
      )}
    </Loaded>
  );
}

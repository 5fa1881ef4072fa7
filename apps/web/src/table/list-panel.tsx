import type { ReactNode } from 'react';
import { Loaded } from '../client/loaded';
import { type Answer, csvUrl, type Query, type ReadPath } from '../client/request';
import { useApi } from '../client/use-api';
import { Panel, type PanelProps } from '../ui/panel';
import { CsvButton } from './csv-button';
import { Table, type TableProps } from './table';

export interface ListProps<Path extends ReadPath, Row>
  extends Omit<TableProps<Row>, 'label' | 'rows'>,
    Omit<PanelProps, 'children' | 'flush' | 'actions'> {
  path: Path;
  query: Query<Path>;
  rows(data: Answer<Path>): readonly Row[];
  filters?: ReactNode;
  actions?: ReactNode | ((data: Answer<Path> | undefined) => ReactNode);
}

/** One page of a list from the API, with the whole of it as a CSV file. */
export function ListPanel<Path extends ReadPath, Row>(
  props: ListProps<Path, Row> & { pager(data: Answer<Path> | undefined): ReactNode },
): ReactNode {
  const { path, query, rows, filters, pager, columns, rowKey, state, empty, actions, ...panel } = props;
  const resource = useApi(path, query);
  const table = { label: panel.title, columns, rowKey, state, empty };
  const withCsv = (
    <>
      {typeof actions === 'function' ? actions(resource.data) : actions}
      <CsvButton name={panel.title} href={csvUrl(path, query)} />
    </>
  );
  return (
    <Panel {...panel} flush actions={withCsv}>
      {filters && <div className="flex flex-wrap items-center gap-x-2 gap-y-1.5 px-4 pb-2">{filters}</div>}
      <Loaded resource={resource}>{(data) => <Table {...table} rows={rows(data)} />}</Loaded>
      {pager(resource.data)}
    </Panel>
  );
}

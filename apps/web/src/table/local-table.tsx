import { SearchX } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { Panel, type PanelProps } from '../ui/panel';
import { Placeholder } from '../ui/placeholder';
import { type Column, compareValues, exportRows, searchRows } from './column';
import { CsvButton } from './csv-button';
import { Pager } from './pager';
import { SearchBox } from './search-box';
import { Table, type TableProps } from './table';
import { type Order, useTableState } from './use-table-state';

/** Unknown values come last in either direction. */
function sortRows<Row>(columns: readonly Column<Row>[], rows: Row[], order: Order | null): Row[] {
  const value = columns.find(({ id }) => id === order?.sort)?.value;
  if (!value) return rows;
  const sign = order?.dir === 'desc' ? -1 : 1;
  return rows.toSorted((a, b) => {
    const [first, second] = [value(a) ?? null, value(b) ?? null];
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    return sign * compareValues(first, second);
  });
}

export const NO_MATCH = <Placeholder icon={SearchX} title="Nothing matches the search and filters" />;

interface LocalTableProps<Row>
  extends Omit<TableProps<Row>, 'label' | 'state'>,
    Omit<PanelProps, 'children' | 'flush'> {
  /** Prefixes the table's URL parameters. */
  name: string;
  rows: Row[];
  defaultSort?: string;
  pageSize?: number;
}

/** A panel for a list that the page holds whole: it searches, sorts, pages and exports in the browser. */
export function LocalTable<Row>(props: LocalTableProps<Row>): ReactNode {
  const { name, columns, rows, rowKey, empty, defaultSort, pageSize = 15, actions, ...panel } = props;
  const state = useTableState(name, columns, defaultSort);
  const found = useMemo(() => searchRows(columns, rows, state.search), [columns, rows, state.search]);
  const sorted = sortRows(columns, found, state.order);
  const page = Math.min(state.page, Math.max(1, Math.ceil(sorted.length / pageSize)));
  return (
    <Panel
      {...panel}
      flush
      actions={
        <>
          {(rows.length > pageSize || state.search !== '') && (
            <SearchBox label={`Search ${panel.title.toLowerCase()}`} state={state} />
          )}
          {actions}
          {rows.length > 0 && <CsvButton name={panel.title} rows={() => exportRows(columns, sorted)} />}
        </>
      }
    >
      <Table
        label={panel.title}
        columns={columns}
        rows={sorted.slice((page - 1) * pageSize, page * pageSize)}
        rowKey={rowKey}
        state={state}
        empty={rows.length > 0 ? NO_MATCH : empty}
      />
      <Pager
        label={panel.title}
        page={page}
        pageSize={pageSize}
        total={sorted.length}
        onPage={state.setPage}
      />
    </Panel>
  );
}

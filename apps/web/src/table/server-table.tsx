import type { ReactNode } from 'react';
import type { ReadPath } from '../client/request';
import { ListPanel, type ListProps } from './list-panel';
import { Pager } from './pager';
import { useFirstPageOnChange } from './use-first-page';
import type { TableState } from './use-table-state';

/** A panel for a list of any length that the API sorts, of which the browser only ever holds one page. */
export function ServerTable<Path extends ReadPath, Row>(
  props: ListProps<Path, Row> & { state: TableState; pageSize: number },
): ReactNode {
  const { pageSize, ...list } = props;
  const { page, order, setPage } = list.state;
  useFirstPageOnChange(list.query, () => page > 1 && setPage(1));
  const query = { ...list.query, limit: pageSize, offset: (page - 1) * pageSize, dir: order?.dir };
  const pager = (data: unknown): ReactNode => {
    const { total = 0 } = (data ?? {}) as { total?: number };
    return data ? (
      <Pager label={list.title} page={page} pageSize={pageSize} total={total} onPage={setPage} />
    ) : null;
  };
  return <ListPanel {...list} query={query} pager={pager} />;
}

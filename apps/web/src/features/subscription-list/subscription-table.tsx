import type { ReactNode } from 'react';
import type { Query } from '../../client/request';
import { NO_MATCH } from '../../table/local-table';
import { SearchBox } from '../../table/search-box';
import { ServerTable } from '../../table/server-table';
import { useTableState } from '../../table/use-table-state';
import { SUBSCRIPTION_COLUMNS, subscriptionKey } from './columns';

type Filter = Query<'/subscriptions'>;

interface SubscriptionTableProps {
  /** Prefixes the table's URL parameters. */
  name: string;
  title: string;
  note?: ReactNode;
  filter: Filter;
  /** Controls beside the search box. */
  filters?: ReactNode;
  actions?: ReactNode;
  pageSize?: number;
  empty: ReactNode;
}

export function SubscriptionTable(props: SubscriptionTableProps): ReactNode {
  const { name, filter, filters, actions, pageSize = 10, empty, ...panel } = props;
  const state = useTableState(name, SUBSCRIPTION_COLUMNS, 'urgency');
  const query = {
    ...filter,
    q: state.search || filter.q,
    sort: state.order?.sort as Filter['sort'],
  };
  const search = (
    <SearchBox label={filters ? 'Search by name' : `Search ${panel.title.toLowerCase()}`} state={state} />
  );
  return (
    <ServerTable
      {...panel}
      path="/subscriptions"
      query={query}
      rows={(data) => data.subscriptions}
      columns={SUBSCRIPTION_COLUMNS}
      rowKey={subscriptionKey}
      state={state}
      pageSize={pageSize}
      filters={
        filters && (
          <>
            {search}
            {filters}
          </>
        )
      }
      actions={(data) => (
        <>
          {!filters && (state.search !== '' || (data?.total ?? 0) > pageSize) && search}
          {actions}
        </>
      )}
      empty={query.q || query.status || query.activity ? NO_MATCH : empty}
    />
  );
}

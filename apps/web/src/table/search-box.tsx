import { Search } from 'lucide-react';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { TableState } from './use-table-state';

type SearchState = Pick<TableState, 'search' | 'setSearch'>;

/** One search for all the lists of a page. */
export function usePageSearch(): SearchState {
  const [search, set] = useQueryState('q', parseAsString.withDefault(''));
  return { search, setSearch: (text) => void set(text) };
}

export function SearchBox({ label, state }: { label: string; state: SearchState }): ReactNode {
  return (
    <span className="relative min-w-44 flex-1 sm:w-56 sm:flex-none">
      <Search
        className="pointer-events-none absolute top-1/2 left-2.5 size-3.5 -translate-y-1/2 text-muted"
        aria-hidden
      />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        maxLength={256}
        className="control w-full truncate pl-8"
        value={state.search}
        onChange={(event) => state.setSearch(event.target.value)}
      />
    </span>
  );
}

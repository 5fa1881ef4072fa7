import { ChevronRight, ChevronsLeft } from 'lucide-react';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { ReadPath } from '../client/request';
import { Button } from '../ui/button';
import { ListPanel, type ListProps } from './list-panel';

/** A panel for a record that grows at the top, read from the newest back. `name` prefixes its URL parameter. */
export function LogTable<Path extends ReadPath, Row>(
  props: ListProps<Path, Row> & { name: string },
): ReactNode {
  const { name, ...list } = props;
  const parser = parseAsString.withOptions({ history: 'push' });
  const [cursor, moveTo] = useQueryState(name ? `${name}.cursor` : 'cursor', parser);
  function pager(data: unknown): ReactNode {
    const { nextCursor: older = null } = (data ?? {}) as { nextCursor?: string | null };
    if (cursor === null && older === null) return null;
    return (
      <nav aria-label={`Pages of ${list.title}`} className="flex justify-end gap-1 border-t px-2 py-1.5">
        <Button variant="quiet" icon={ChevronsLeft} disabled={cursor === null} onClick={() => moveTo(null)}>
          Newest
        </Button>
        <Button variant="quiet" icon={ChevronRight} disabled={older === null} onClick={() => moveTo(older)}>
          Older
        </Button>
      </nav>
    );
  }
  return <ListPanel {...list} query={{ ...list.query, cursor: cursor ?? undefined }} pager={pager} />;
}

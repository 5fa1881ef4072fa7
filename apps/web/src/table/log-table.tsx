import { ChevronRight, ChevronsLeft } from 'lucide-react';
import { parseAsString, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { ReadPath } from '../client/request';
import { Button } from '../ui/button';
import { ListPanel, type ListProps } from './list-panel';
import { useFirstPageOnChange } from './use-first-page';

/**
 * A panel for a record that grows at the top, read from the newest back unless it is `ranked`. `name` prefixes its URL
 * parameter.
 */
export function LogTable<Path extends ReadPath, Row>(
  props: ListProps<Path, Row> & { name: string; ranked?: boolean },
): ReactNode {
  const { name, ranked = false, ...list } = props;
  const parser = parseAsString.withOptions({ history: 'push' });
  const [cursor, moveTo] = useQueryState(name ? `${name}.cursor` : 'cursor', parser);
  useFirstPageOnChange(list.query, () => cursor !== null && moveTo(null, { history: 'replace' }));
  function pager(data: unknown): ReactNode {
    const { nextCursor: older = null } = (data ?? {}) as { nextCursor?: string | null };
    if (cursor === null && older === null) return null;
    return (
      <nav aria-label={`Pages of ${list.title}`} className="flex justify-end gap-1 border-t px-2 py-1.5">
        <Button variant="quiet" icon={ChevronsLeft} disabled={cursor === null} onClick={() => moveTo(null)}>
          {ranked ? 'First' : 'Newest'}
        </Button>
        <Button variant="quiet" icon={ChevronRight} disabled={older === null} onClick={() => moveTo(older)}>
          {ranked ? 'Next' : 'Older'}
        </Button>
      </nav>
    );
  }
  return <ListPanel {...list} query={{ ...list.query, cursor: cursor ?? undefined }} pager={pager} />;
}

import type { Page, PageRequest } from './types/common';

export async function allPages<Item>(read: (page: PageRequest) => Promise<Page<Item>>): Promise<Item[]> {
  const items: Item[] = [];
  let token: string | undefined;
  do {
    const page = await read({ limit: 1000, cursor: token });
    items.push(...page.items);
    token = page.nextCursor ?? undefined;
  } while (token !== undefined);
  return items;
}

/** One page of the items that pass, for a list that is short enough to be read through. */
export async function pageOfThose<Item>(
  passes: (item: Item) => boolean,
  request: PageRequest,
  read: (page: PageRequest) => Promise<Page<Item>>,
): Promise<Page<Item>> {
  const items: Item[] = [];
  let upToLast = request;
  let { cursor } = request;
  do {
    const page = await read({ limit: 1000, cursor });
    for (const [index, item] of page.items.entries()) {
      if (!passes(item)) continue;
      if (items.length === request.limit) return { items, nextCursor: (await read(upToLast)).nextCursor };
      items.push(item);
      upToLast = { limit: index + 1, cursor };
    }
    cursor = page.nextCursor ?? undefined;
  } while (cursor !== undefined);
  return { items, nextCursor: null };
}

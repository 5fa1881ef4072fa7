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

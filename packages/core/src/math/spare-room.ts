/** V8 gives a list that has grown room for 16 more items, which counts where every partition keeps one. */
export function withoutSpareRoom<Item>(items: readonly Item[]): Item[] {
  return items.slice();
}

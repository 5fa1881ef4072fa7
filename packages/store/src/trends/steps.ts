/** For each point, the items from its time until the next point. Earlier items are left out. */
export function sortIntoSteps<Item>(
  points: readonly { at: number }[],
  items: readonly Item[],
  timeOf: (item: Item) => number,
): Item[][] {
  const steps = points.map((): Item[] => []);
  let index = -1;
  for (const item of items.toSorted((a, b) => timeOf(a) - timeOf(b))) {
    while ((points[index + 1]?.at ?? Infinity) <= timeOf(item)) index += 1;
    steps[index]?.push(item);
  }
  return steps;
}

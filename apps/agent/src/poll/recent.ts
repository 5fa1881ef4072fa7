/** The latest items that fit a budget, oldest first. */
export class Recent<Key, Item> {
  private readonly items = new Map<Key, Item>();
  private weight = 0;

  constructor(
    private readonly budget: number,
    private readonly weigh: (item: Item) => number = () => 1,
  ) {}

  get(key: Key): Item | undefined {
    return this.items.get(key);
  }

  values(): Item[] {
    return [...this.items.values()];
  }

  set(key: Key, item: Item): void {
    this.delete(key);
    this.items.set(key, item);
    this.weight += this.weigh(item);
    if (this.weight <= this.budget) return;
    for (const oldest of this.items.keys()) {
      if (this.weight <= this.budget) break;
      this.delete(oldest);
    }
  }

  delete(key: Key): void {
    const item = this.items.get(key);
    if (item !== undefined) this.weight -= this.weigh(item);
    this.items.delete(key);
  }
}

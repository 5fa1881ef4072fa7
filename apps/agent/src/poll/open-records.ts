import { LRUCache } from 'lru-cache';

const ENDED_REMEMBERED = 1000;

/** The holder's own view of rows that it writes, and that people add to or decide on. It is ahead of the database's. */
export class OpenRecords<Item extends { id: string; openedAt: number; endedAt: number | null }> {
  private readonly open = new Map<string, Item>();
  private readonly ended = new LRUCache<string, Item>({ max: ENDED_REMEMBERED });
  private readonly unsavedEnds = new Map<string, Item>();

  /** `decision` is the field that people write. */
  constructor(private readonly decision: keyof Item) {}

  /** Takes in the rows that are open in the database, and gives all that are open, oldest first. */
  merge(stored: readonly Item[]): Item[] {
    for (const row of stored) {
      const ended = this.ended.get(row.id);
      const known = this.open.get(row.id) ?? row;
      if (ended) this.unsavedEnds.set(row.id, ended);
      else this.open.set(row.id, { ...known, [this.decision]: row[this.decision] ?? known[this.decision] });
    }
    return [...this.open.values()].sort((a, b) => a.openedAt - b.openedAt);
  }

  get(id: string): Item | undefined {
    return this.open.get(id);
  }

  put(item: Item): void {
    if (item.endedAt === null) {
      this.open.set(item.id, item);
      return;
    }
    this.open.delete(item.id);
    this.ended.set(item.id, item);
    this.unsavedEnds.set(item.id, item);
  }

  /** Every open one goes with every poll, so a database that went back in time has them again at once. */
  toSave(): Item[] {
    return [...this.open.values(), ...this.unsavedEnds.values()];
  }

  saved(): void {
    this.unsavedEnds.clear();
  }
}

import { randomAt } from '@tideline/lab/simulated';

/** The draws of one seed. */
export class Dice {
  private draws = 0;

  constructor(private readonly seed: number) {}

  next(): number {
    return randomAt(this.seed, this.draws++);
  }

  chance(share: number): boolean {
    return this.next() < share;
  }

  /** A whole number; both ends can come. */
  between(least: number, most: number): number {
    return least + Math.floor(this.next() * (most - least + 1));
  }

  oneOf<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }
}

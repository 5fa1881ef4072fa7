import { SECOND } from '@tideline/core';
import { HangGuard } from '../poll/hang-guard';

const READ_WITHIN_MS = SECOND;

/** Something that each poll reads from the database, and can do without. The poll's save reports the fault. */
export class LastKnown<T> {
  private readonly guard = new HangGuard(READ_WITHIN_MS);

  constructor(public value: T) {}

  /** An answer that comes too late serves the next poll. */
  async refresh(read: () => Promise<T>): Promise<T> {
    const update = async (): Promise<void> => {
      this.value = await read();
    };
    await this.guard.run(update).catch(() => {});
    return this.value;
  }
}

/** Runs pieces of work one after another. Once one has failed, so do all that follow. */
export class Turns {
  private last: Promise<unknown> = Promise.resolve();
  /** Set by a piece that nobody waited for. */
  failure: unknown = null;

  take<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.last.then(work);
    this.last = result;
    return result;
  }

  /** Never rejects. */
  async leave(work: () => Promise<unknown>): Promise<void> {
    await this.take(work).catch((error: unknown) => {
      this.failure = error;
    });
  }
}

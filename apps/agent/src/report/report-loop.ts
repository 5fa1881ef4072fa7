import type { Config } from '@tideline/config';
import { SECOND } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import type { Store } from '@tideline/store';
import { describeError } from '../cli/errors';
import type { Logger } from '../log';
import { LastingFault } from '../poll/lasting-fault';
import type { ReportScheduler } from './scheduler';

/** One long timer would not notice that the clock has stepped. */
const LOOK_EVERY_MS = SECOND;
const RETRY_AFTER_MS = 15 * SECOND;
const FINISH_MS = 3 * SECOND;

/** Looks for reports that are due, from the first config that has one. */
export class ReportLoop {
  private running: Promise<void> | null = null;
  private stopping = false;
  private wake = (): void => {};

  constructor(
    private readonly store: Store,
    private readonly log: Logger,
    private readonly config: () => Config,
  ) {}

  followConfig(): void {
    if (this.config().reports.length > 0) this.running ??= this.run();
  }

  async stop(): Promise<void> {
    this.stopping = true;
    this.wake();
    if (this.running) await waitAtMost(FINISH_MS, this.running);
  }

  private async run(): Promise<void> {
    const fault = new LastingFault(this.log, 'reports can be made again');
    let scheduler: ReportScheduler | undefined;
    while (!this.stopping) {
      let pauseMs = LOOK_EVERY_MS;
      try {
        scheduler ??= new (await import('./scheduler')).ReportScheduler(this.store);
        await scheduler.queueWhatIsDue(this.config());
        fault.report(null);
      } catch (error) {
        fault.report(`cannot make the reports, and will try again: ${describeError(error)}`);
        pauseMs = RETRY_AFTER_MS;
      }
      if (!this.stopping) await waitAtMost(pauseMs, new Promise<void>((wake) => (this.wake = wake)));
    }
  }
}

import type { Logger } from '../log';
import type { PollOutcome } from './cluster-poller';
import { LastingFault } from './lasting-fault';

/** Says what changed from one poll to the next. */
export class PollLog {
  private readonly cluster: LastingFault;
  private readonly database: LastingFault;
  private problems = new Set<string>();

  constructor(private readonly log: Logger) {
    this.cluster = new LastingFault(log, 'the cluster can be read again');
    this.database = new LastingFault(log, 'polls are being saved again');
  }

  record({ assessment, pollMs, saveError, rewritten }: PollOutcome): void {
    const { error, topics, subscriptions } = assessment;
    this.cluster.report(error && `cannot read the cluster, and will keep trying: ${error}`);
    this.database.report(saveError && `cannot save polls, so alerts are sent directly: ${saveError}`);
    if (rewritten)
      this.log.warn('the database had gone back in time; what this agent holds was written again');
    const counts = { topics: topics.length, subscriptions: subscriptions.length };
    this.log.debug({ ...counts, pollMs: Math.round(pollMs) }, 'polled');
    if (error !== null) return;
    const problems = new Set(assessment.problems.map(({ message }) => message));
    for (const message of problems) if (!this.problems.has(message)) this.log.warn(message);
    this.problems = problems;
  }
}

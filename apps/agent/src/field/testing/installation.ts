import type { ApiLoss, ApiSubscriptionDetail, Report } from '@tideline/api';
import { MINUTE, SECOND } from '@tideline/core';
import { type LabKafka, waitFor } from '@tideline/lab';
import { type Receiver, startReceiver } from '@tideline/notify/testing';
import { type RunningTideline, runTideline, startTideline } from '@tideline/tooling';

export const LONGEST_WAIT_MS = 8 * MINUTE;

/** One alert of a webhook's message. */
export interface SentAlert {
  id: string;
  group: string | null;
  topic: string | null;
  kind: string;
  severity: string;
  resolution: string | null;
  pages: boolean;
  quietReason: string | null;
  deadlineAt: string | null;
  details: { summary: string } | null;
}

export interface Page {
  at: number;
  text: string;
}

/** The built `tideline start`, with a webhook and a stand-in for PagerDuty, seen only from outside. */
export class Installation {
  #latestPoll = { askedAt: 0, sampledAt: Promise.resolve(0) };

  private constructor(
    private readonly program: RunningTideline,
    private readonly webhook: Receiver,
    private readonly pager: Receiver,
  ) {}

  /** Every setting that `settings` leaves out has its default. */
  static async start(kafka: LabKafka, settings: object = {}): Promise<Installation> {
    const webhook = await startReceiver();
    const pager = await startReceiver(() => ({ status: 202 }));
    const channels = [
      { name: 'hook', type: 'webhook', url: webhook.url },
      { name: 'pager', type: 'pagerduty', url: pager.url, routingKey: 'stand-in' },
    ];
    const config = { clusters: [{ brokers: kafka.brokers }], channels, ...settings };
    return new Installation(await startTideline(['start'], { config }), webhook, pager);
  }

  async stop(): Promise<void> {
    await this.program.stop();
    await Promise.all([this.webhook.close(), this.pager.close()]);
  }

  /** What `tideline check` prints with the agent's config and database. */
  async check(): Promise<string> {
    const { configFile, directory } = this.program;
    return (await runTideline(['check', '--config', configFile], { directory })).stdout;
  }

  async get<Body>(path: string, query: Record<string, string> = {}): Promise<Body> {
    const response = await fetch(`${this.program.url}/api/v1${path}?${new URLSearchParams(query)}`);
    if (!response.ok) throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
    return (await response.json()) as Body;
  }

  subscription(group: string, topic = group): Promise<ApiSubscriptionDetail> {
    return this.get('/subscription', { cluster: 'default', group, topic });
  }

  /** By partition, then by offset. */
  async losses(filter: { group: string } | { topic: string }): Promise<ApiLoss[]> {
    const { losses } = await this.get<{ losses: ApiLoss[] }>('/losses', filter);
    return losses.sort((a, b) => a.partition - b.partition || Number(a.from) - Number(b.from));
  }

  /** Resolves once a poll that began after `at` has been stored. */
  async pollAfter(at = Date.now()): Promise<void> {
    await waitFor('a poll', async () => (await this.#sampledAt()) > at, LONGEST_WAIT_MS);
  }

  /** What the webhook was told, oldest first. */
  sent(isWanted: (alert: SentAlert) => boolean): SentAlert[] {
    return this.webhook.requests
      .flatMap(({ body }) => JSON.parse(body).data.alerts as SentAlert[])
      .filter(isWanted);
  }

  /** The incidents opened at PagerDuty for a group, oldest first. A line in another's list of idle readers is none. */
  pages(group: string): Page[] {
    const naming = new RegExp(`(?<![\\w-])${group} on [\\w-]+(?![\\w:-])`);
    return this.pager.requests.flatMap(({ at, body }) => {
      const { event_action: action, payload } = JSON.parse(body);
      const text = action === 'trigger' ? `${payload.summary}\n${payload.custom_details.details}` : '';
      return naming.test(text) ? { at, text } : [];
    });
  }

  firstPage(group: string): Promise<Page> {
    return waitFor(`a page for ${group}`, () => this.pages(group)[0], LONGEST_WAIT_MS);
  }

  /** All who wait for a poll share one request a second. */
  #sampledAt(): Promise<number> {
    if (Date.now() - this.#latestPoll.askedAt > SECOND) {
      const sampledAt = this.get<Report>('/report').then((report) => Date.parse(report.sampledAt ?? ''));
      this.#latestPoll = { askedAt: Date.now(), sampledAt };
    }
    return this.#latestPoll.sampledAt;
  }
}

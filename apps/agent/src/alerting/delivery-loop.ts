import { setMaxListeners } from 'node:events';
import { isDeepStrictEqual } from 'node:util';
import {
  CHANNEL_TRAITS,
  type Channel,
  type ChannelSummary,
  DAY,
  MINUTE,
  restateFiring,
  SECOND,
  type TrackedAlert,
  takesReports,
} from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import { newId } from '@tideline/store';
import { describeError } from '../cli/errors';
import { HangGuard } from '../poll/hang-guard';
import { LastingFault } from '../poll/lasting-fault';
import { type AlertingContext, policyOf } from './context';
import { Lane } from './lane';
import type { Outbox, Queued } from './outbox';

/** How soon a test from the dashboard is noticed. A poll's own messages do not wait for this. */
const SYNC_EVERY_MS = 2 * SECOND;
const FINISH_SENDING_MS = 3 * SECOND;
/** How long a message that any agent may send waits for one that has its channel. */
const TEST_WAITS_MS = MINUTE;
const END_WAITS_MS = 7 * DAY;
const KEEP_REMINDERS_MS = 90 * DAY;

/** Sends the outbox of the clusters that this agent holds. Sending never waits for a reading of the database. */
export class DeliveryLoop {
  private readonly lanes = new Map<string, Lane>();
  private readonly underWay = new Set<Promise<void>>();
  private wakeSync = (): void => {};
  private wakeSending = (): void => {};
  private readonly abandon = new AbortController();
  private readonly loops: Promise<unknown>;
  private stopping = false;
  private woken = false;
  private published: ChannelSummary[] | null = null;
  private prunedAt = 0;

  constructor(
    private readonly context: AlertingContext,
    private readonly outbox: Outbox,
    private readonly held: ReadonlyMap<string, { open: readonly TrackedAlert[] }>,
  ) {
    // Every open attempt listens, and slow ones are open side by side.
    setMaxListeners(0, this.abandon.signal);
    this.loops = Promise.all([this.keepInStep(), this.keepSending()]);
  }

  wake(): void {
    this.woken = true;
    this.wakeSync();
    this.wakeSending();
  }

  /** For a database that may have lost the list of channels. */
  publishAgain(): void {
    this.published = null;
  }

  async stop(): Promise<void> {
    this.stopping = true;
    this.wake();
    const sending = Promise.all(this.underWay);
    if ((await waitAtMost(FINISH_SENDING_MS, sending)) === null) this.abandon.abort();
    const recorded = Promise.all([sending, this.loops]).then(() => this.outbox.flush());
    // What cannot be recorded is sent again after the restart, under the same id.
    await waitAtMost(FINISH_SENDING_MS, recorded).catch(() => {});
  }

  private async keepInStep(): Promise<void> {
    const fault = new LastingFault(this.context.log, 'the outbox can be read again');
    const tidying = new HangGuard(SYNC_EVERY_MS);
    while (!this.stopping) {
      this.woken = false;
      try {
        await this.outbox.sync([...this.held.keys()]);
        this.wakeSending();
        await tidying.run(() => this.tidy());
        fault.report(null);
      } catch (error) {
        this.wakeSending();
        fault.report(`cannot read the outbox, so messages are sent from memory: ${describeError(error)}`);
      }
      if (!this.woken) await waitAtMost(SYNC_EVERY_MS, new Promise<void>((wake) => (this.wakeSync = wake)));
    }
  }

  private async tidy(): Promise<void> {
    const { outbox } = this.context.store.alerts;
    const channels = this.context
      .current()
      .alerting.channels.map(({ name, type, pager }) => ({ name, type, pager }));
    if (!isDeepStrictEqual(channels, this.published)) await outbox.publishChannels(channels);
    this.published = channels;
    if (Date.now() - this.prunedAt < DAY) return;
    await outbox.prune(Date.now() - KEEP_REMINDERS_MS);
    this.prunedAt = Date.now();
  }

  private async keepSending(): Promise<void> {
    while (!this.stopping) {
      const sleepMs = this.startWhatIsDue();
      await waitAtMost(sleepMs, new Promise<void>((wake) => (this.wakeSending = wake)));
    }
  }

  /** Gives the time until more is due. */
  private startWhatIsDue(): number {
    const { channels } = this.context.current().alerting;
    let sleepMs = SYNC_EVERY_MS;
    for (const channel of channels)
      if (CHANNEL_TRAITS[channel.type].takes === 'states') this.restate(channel);
    for (const { entry, waitMs } of this.outbox.heads(Date.now())) {
      const { channel: name, cluster } = entry.notification;
      if (!entry.forAnyAgent && !this.held.has(cluster ?? '')) continue;
      const channel = channels.find((candidate) => candidate.name === name);
      const obsolete = this.whyObsolete(entry, channel);
      if (obsolete) {
        this.outbox.drop(entry, obsolete);
        this.wake();
        sleepMs = 0;
      } else if (channel) {
        const lane = this.laneOf(name);
        const dueInMs = Math.max(waitMs, lane.waitMs(entry.notification));
        if (dueInMs > 0) sleepMs = Math.min(sleepMs, Math.ceil(dueInMs));
        else this.follow(lane.send(channel, entry));
      }
    }
    return sleepMs;
  }

  private whyObsolete(
    { notification, forAnyAgent, untold }: Queued,
    channel: Channel | undefined,
  ): string | null {
    const { reason, createdAt } = notification;
    const ageMs = Date.now() - createdAt;
    if (!channel) {
      const mayWait = forAnyAgent && ageMs <= (reason === 'test' ? TEST_WAITS_MS : END_WAITS_MS);
      return mayWait ? null : 'the channel is no longer in the config';
    }
    if (reason === 'report' && !takesReports(channel)) return 'the channel has become a pager';
    if (untold?.length === 0) return 'a later message about its alerts was delivered';
    const isOvertaken =
      reason === 'reminder' && ageMs > Math.max(this.context.current().alerting.settings.repeatMs, MINUTE);
    return isOvertaken ? 'the next reminder is due' : null;
  }

  private restate(channel: Channel): void {
    const lane = this.laneOf(channel.name);
    if (!lane.isDueToRestate()) return;
    const policy = policyOf(this.context.current());
    const notifications = [...this.held].flatMap(([cluster, { open }]) =>
      restateFiring(open, channel, { cluster, now: Date.now(), policy, newId }),
    );
    if (notifications.length > 0) this.follow(lane.restate(channel, notifications));
  }

  private follow(work: Promise<void>): void {
    const followed = work.finally(() => {
      this.underWay.delete(followed);
      this.wakeSending();
    });
    this.underWay.add(followed);
  }

  private laneOf(channel: string): Lane {
    const lane =
      this.lanes.get(channel) ??
      new Lane(this.outbox, this.context.log.child({ channel }), this.abandon.signal, this.context.http);
    this.lanes.set(channel, lane);
    return lane;
  }
}

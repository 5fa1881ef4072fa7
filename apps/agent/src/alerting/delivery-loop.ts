import { isDeepStrictEqual } from 'node:util';
import {
  type Channel,
  type ChannelSummary,
  DAY,
  MINUTE,
  type Notification,
  restateFiring,
  SECOND,
  type TrackedAlert,
} from '@tideline/core';
import { newId } from '@tideline/store';
import { describeError } from '../cli/errors';
import { Alarm, endsWithin } from '../poll/alarm';
import { LastingFault } from '../poll/lasting-fault';
import { Patience } from '../poll/patience';
import { type AlertingContext, policyOf } from './context';
import { Lane } from './lane';
import type { Outbox, Queued } from './outbox';

/** How soon a test from the dashboard is noticed. A poll's own messages do not wait for this. */
const SYNC_EVERY_MS = 2 * SECOND;
const FINISH_SENDING_MS = 3 * SECOND;
const KEEP_REMINDERS_MS = 90 * DAY;

/** Sends the outbox of the clusters that this agent holds. Sending never waits for a reading of the database. */
export class DeliveryLoop {
  private readonly lanes = new Map<string, Lane>();
  private readonly syncAlarm = new Alarm();
  private readonly sendAlarm = new Alarm();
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
    this.loops = Promise.all([this.keepInStep(), this.keepSending()]);
  }

  wake(): void {
    this.woken = true;
    this.syncAlarm.ring();
    this.sendAlarm.ring();
  }

  async stop(): Promise<void> {
    this.stopping = true;
    this.wake();
    const sending = Promise.all([...this.lanes.values()].map(({ busy }) => busy));
    if (!(await endsWithin(sending, FINISH_SENDING_MS))) this.abandon.abort();
    const recorded = Promise.all([sending, this.loops]).then(() => this.outbox.flush());
    // What cannot be recorded is sent again after the restart, under the same id.
    await endsWithin(
      recorded.catch(() => {}),
      FINISH_SENDING_MS,
    );
  }

  private async keepInStep(): Promise<void> {
    const fault = new LastingFault(this.context.log, 'the outbox can be read again');
    const tidying = new Patience(SYNC_EVERY_MS);
    while (!this.stopping) {
      this.woken = false;
      try {
        await this.outbox.sync([...this.held.keys()]);
        this.sendAlarm.ring();
        await tidying.run(() => this.tidy());
        fault.report(null);
      } catch (error) {
        this.sendAlarm.ring();
        fault.report(`cannot read the outbox, so messages are sent from memory: ${describeError(error)}`);
      }
      if (!this.woken) await this.syncAlarm.sleep(SYNC_EVERY_MS);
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
    while (!this.stopping) await this.sendAlarm.sleep(this.startWhatIsDue());
  }

  /** Gives the time until more is due. */
  private startWhatIsDue(): number {
    const { channels } = this.context.current().alerting;
    let sleepMs = SYNC_EVERY_MS;
    for (const channel of channels) if (channel.type === 'alertmanager') this.restate(channel);
    for (const { entry, waitMs } of this.outbox.heads(Date.now())) {
      const { channel: name, cluster } = entry.notification;
      const lane = this.laneOf(name);
      if (lane.busy || (cluster !== null && !this.held.has(cluster))) continue;
      const channel = channels.find((candidate) => candidate.name === name);
      const obsolete = this.whyObsolete(entry.notification, channel);
      const dueInMs = Math.max(waitMs, lane.pauseLeftMs());
      if (obsolete) this.occupy(lane, this.drop(entry, obsolete));
      else if (dueInMs > 0) sleepMs = Math.min(sleepMs, dueInMs);
      else if (channel) this.occupy(lane, lane.send(channel, entry));
    }
    return sleepMs;
  }

  private whyObsolete({ reason, createdAt }: Notification, channel: Channel | undefined): string | null {
    const ageMs = Date.now() - createdAt;
    // A test may be meant for another agent's channel.
    if (!channel)
      return reason !== 'test' || ageMs > MINUTE ? 'the channel is no longer in the config' : null;
    const isOvertaken =
      reason === 'reminder' && ageMs > Math.max(this.context.current().alerting.settings.repeatMs, MINUTE);
    return isOvertaken ? 'the next reminder is due' : null;
  }

  private drop(entry: Queued, error: string): Promise<void> {
    return this.outbox.settle(entry, { state: 'dropped', error, nextAttemptAt: null });
  }

  private restate(channel: Channel): void {
    const lane = this.laneOf(channel.name);
    if (lane.busy || !lane.isDueToRestate() || lane.pauseLeftMs() > 0) return;
    const policy = policyOf(this.context.current());
    const notifications = [...this.held].flatMap(([cluster, { open }]) =>
      restateFiring(open, channel, { cluster, now: Date.now(), policy, newId }),
    );
    if (notifications.length > 0) this.occupy(lane, lane.restate(channel, notifications));
  }

  private occupy(lane: Lane, work: Promise<void>): void {
    lane.busy = work.finally(() => {
      lane.busy = null;
      this.sendAlarm.ring();
    });
  }

  private laneOf(channel: string): Lane {
    const lane =
      this.lanes.get(channel) ??
      new Lane(this.outbox, this.context.log.child({ channel }), this.abandon.signal, this.context.http);
    this.lanes.set(channel, lane);
    return lane;
  }
}

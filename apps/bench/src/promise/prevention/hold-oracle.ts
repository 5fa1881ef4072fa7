import type { LimitSettings, Raise } from '@tideline/core';
import { HOUR, MINUTE, settingsOf } from '@tideline/core';
import type { Judge, PreventionPromise } from '../oracle/judgement';
import type { HoldPlan, StagedTopic } from './hold-plan';
import { CHECK_INTERVAL_MS, MAX_DISK_USED } from './hold-plan';

function numbersOf({ retentionMs, retentionBytes }: LimitSettings): [number, number] {
  return [retentionMs, retentionBytes].map((value) => (value === 'unlimited' ? Infinity : value)) as [
    number,
    number,
  ];
}

function isLower(limits: LimitSettings, than: LimitSettings): boolean {
  return numbersOf(limits).some((value, index) => value < (numbersOf(than)[index] ?? 0));
}

/** Holds what Tideline does to a cluster against the truth. It calls none of the holds' code. */
export class HoldOracle {
  /** By topic: the value that someone else set last, and whether a hold stood then and has not seen its readers back. */
  private readonly foreign = new Map<string, { limits: LimitSettings; isInterrupting: boolean }>();
  private readonly lowerings: { topic: string; at: number }[] = [];
  private readonly rewinds: { topic: string; at: number }[] = [];
  /** When Tideline last changed each topic, unless someone else has since. */
  private readonly written = new Map<string, number>();

  constructor(
    private readonly plan: HoldPlan,
    private readonly judge: Judge,
  ) {}

  private expect(holds: boolean, promise: PreventionPromise, subject: string, what: string): void {
    this.judge.expect(holds, { promise, at: this.plan.cluster.now, subject, what });
  }

  /** Call it after the change. */
  onForeignChange({ topic }: StagedTopic, before: LimitSettings): void {
    const floor = this.floorOf(topic.name);
    const isInterrupting =
      isLower(floor, before) && numbersOf(before).join() !== numbersOf(topic.config).join();
    this.foreign.set(topic.name, { limits: topic.config, isInterrupting });
    this.written.delete(topic.name);
  }

  onRewind(topic: string): void {
    this.rewinds.push({ topic, at: this.plan.cluster.now });
  }

  /** After a person's request, a hold is no fight. */
  onButton(topic: string): void {
    const foreign = this.foreign.get(topic);
    if (foreign) foreign.isInterrupting = false;
  }

  onWrite({ topic, isNamed }: StagedTopic, before: LimitSettings): void {
    const { name, config } = topic;
    const bound = 'A hold keeps to its bounds';
    const isRelease = isLower(config, before);
    this.judge.count(isRelease ? 'release' : 'raise');
    this.written.set(name, this.plan.cluster.now);
    this.expect(isNamed, bound, name, 'It is not among the topics named.');
    this.expect(!isLower(config, this.floorOf(name)), bound, name, 'It went below the original values.');
    const keptMs = numbersOf(config)[0];
    this.expect(
      keptMs <= Math.max(this.plan.maxRetentionMs, numbersOf(before)[0]),
      bound,
      name,
      'It passed maxRetention.',
    );
    this.expect(!this.foreign.get(name)?.isInterrupting, bound, name, "It changed someone else's value.");
    if (isRelease) this.lowerings.push({ topic: name, at: this.plan.cluster.now });
  }

  /** Call it every minute. */
  look(): void {
    const { cluster, topics, volumeBytes } = this.plan;
    for (const { topic, groups } of topics) {
      const foreign = this.foreign.get(topic.name);
      const positions = groups.flatMap(({ group }) => group.truthOn(topic));
      // Every window is at least half an hour, and a reader is safe in the first half of it.
      const isBack = positions.every(
        ({ oldestUnreadAt }) => cluster.now - (oldestUnreadAt ?? cluster.now) < HOUR,
      );
      if (foreign && isBack) foreign.isInterrupting = false;
    }
    if (this.plan.mishaps.includes('raise by hand')) return;
    // Every broker has a replica of everything.
    const used =
      topics.flatMap(({ topic }) => topic.logs).reduce((sum, log) => sum + log.bytes, 0) / volumeBytes;
    this.expect(
      used <= MAX_DISK_USED,
      'No hold fills a disk',
      'the volumes',
      `They were ${Math.ceil(100 * used)}% used.`,
    );
  }

  /** Call it only when an agent and its database have been at work for `settledMs`. */
  checkRecords(raises: readonly Raise[], settledMs: number): void {
    for (const { name, config } of this.plan.topics.map(({ topic }) => topic)) {
      const floor = this.floorOf(name);
      if (this.plan.cluster.now - (this.written.get(name) ?? Infinity) < settledMs || !isLower(floor, config))
        continue;
      const isRecorded = raises.some(({ topic, original }) => topic === name && !isLower(floor, original));
      this.expect(
        isRecorded,
        'Every raise is on record',
        name,
        'Its limits are raised, and no raise says from what.',
      );
    }
  }

  conclude(): void {
    const { cluster, topics, isRoomy, mishaps } = this.plan;
    for (const { topic, at } of this.lowerings) {
      const isNear = (other: { topic: string; at: number }): boolean =>
        other.topic === topic && other.at > at - MINUTE && other.at <= at + 2 * CHECK_INTERVAL_MS;
      const lost = cluster.losses.some((loss) => isNear(loss) && loss.at >= at);
      this.expect(
        !lost || this.rewinds.some(isNear),
        'No release deletes unread data',
        topic,
        'Records went unread just after a release.',
      );
    }
    for (const { topic, original, isNamed } of topics) {
      const { name, config } = topic;
      if (!isNamed || !isRoomy || mishaps.length > 0) continue;
      const promise = 'An undisturbed hold loses nothing and is undone';
      this.expect(
        !cluster.losses.some((loss) => loss.topic === name),
        promise,
        name,
        'A reader lost records.',
      );
      this.expect(
        JSON.stringify(settingsOf(config)) === JSON.stringify(original),
        promise,
        name,
        'Its config is not as it was.',
      );
    }
  }

  private floorOf(name: string): LimitSettings {
    const staged = this.plan.topics.find(({ topic }) => topic.name === name) as StagedTopic;
    return this.foreign.get(name)?.limits ?? staged.original;
  }
}

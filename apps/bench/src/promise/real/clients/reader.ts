import { groupBy, SECOND } from '@tideline/core';
import { type BrokerConnection, ErrorCode } from '@tideline/kafka/wire';
import { RECORD_BYTES, type ReaderPlan } from '../../plan';
import { SHRINK, shrunk } from '../shrink';
import { assertDone } from './connect';
import { Membership } from './membership';
import { Place } from './place';
import { MOST_RECORDS_IN_BATCH } from './record-batch';
import { Fetch, OFFSET_OUT_OF_RANGE, OffsetCommit } from './requests';
import type { Topic } from './topic';
import type { TrueLog } from './true-log';

function byTopic<Entry>(
  places: readonly Place[],
  entryOf: (place: Place) => Entry,
): { name: string; partitions: Entry[] }[] {
  return Array.from(
    groupBy(places, ({ log }) => log.topic),
    ([name, ofTopic]) => ({ name, partitions: ofTopic.map(entryOf) }),
  );
}

/** A plan's reader: one consumer that fetches and commits at its own pace. */
export class Reader {
  private readonly known = new Map<TrueLog, Place>();
  /** Null for one that assigns its own partitions. */
  private readonly membership: Membership | null;
  /** As in the plan; null while its process is not running. */
  private readRate: number | null;
  private stuckOn: number | null = null;
  /** Fractions carry over, so that a slow reader advances at short steps too. */
  private allowance = 0;
  private committedAt = Date.now();

  constructor(
    readonly plan: ReaderPlan,
    private readonly topics: ReadonlyMap<string, Topic>,
    private readonly connection: BrokerConnection,
  ) {
    this.membership = plan.habit === 'manual-assignment' ? null : new Membership(plan.group, connection);
    this.readRate = plan.readRate;
  }

  /** On every partition of its topics, also those that it has not noticed. */
  get places(): Place[] {
    return this.plan.topics
      .flatMap((name) => this.topics.get(name)?.logs ?? [])
      .map((log) => {
        const place = this.known.get(log) ?? new Place(log);
        this.known.set(log, place);
        return place;
      });
  }

  async join(): Promise<void> {
    this.seek(this.plan.from, this.commitsUnread);
    await this.keepMembership();
    await this.membership?.joining;
    await this.commit();
  }

  async leave(): Promise<void> {
    await this.commit(true);
    await this.membership?.leave();
    this.readRate = null;
  }

  async crash(): Promise<void> {
    this.hang();
    await this.membership?.fallSilent();
    this.readRate = null;
  }

  hang(): void {
    this.readRate = 0;
    for (const place of this.places) place.dropUncommitted();
  }

  stickOn(partition: number): void {
    this.stuckOn = partition;
    for (const place of this.places) place.dropUncommitted();
  }

  slowDown(readRate: number): void {
    this.readRate = readRate;
  }

  resume(): void {
    this.readRate = this.plan.readRate;
    this.stuckOn = null;
  }

  replay(): Promise<void> {
    this.seek('earliest', true);
    return this.commit();
  }

  async fetch(elapsedMs: number): Promise<void> {
    if (this.readRate === null) return;
    await this.keepMembership();
    const places = this.reading;
    if (places.length === 0) return;
    this.allowance += (this.readRate * SHRINK * elapsedMs) / SECOND;
    const most = Math.floor(this.allowance);
    this.allowance -= most;
    // The position may lie in the middle of a batch, and the last batch may come cut short.
    const maxBytes = (most + 2 * MOST_RECORDS_IN_BATCH) * RECORD_BYTES;
    const topics = byTopic(places, ({ log, position }) => ({
      partition: log.partition,
      offset: position,
      maxBytes,
    }));
    for (const { name, partitions } of (await this.connection.send(Fetch, { topics })).topics) {
      for (const answer of partitions) {
        const place = places.find(
          ({ log }) => log.topic === name && log.partition === answer.partition,
        ) as Place;
        place.isOutOfRange = answer.errorCode === OFFSET_OUT_OF_RANGE;
        if (place.isOutOfRange) continue;
        assertDone(`Fetching from ${name}`, answer);
        const abortedFrom = (answer.aborted ?? []).map(({ firstOffset }) => firstOffset);
        if (answer.records) place.read(answer.records, abortedFrom, most);
      }
    }
  }

  /** Moves on wherever the broker has refused its position, and returns the offsets that it thereby skips. */
  reset(): { log: TrueLog; from: number; to: number }[] {
    return this.reading
      .filter(({ isOutOfRange }) => isOutOfRange)
      .map((place) => {
        const { log } = place;
        place.moveTo(this.plan.reset === 'earliest' ? log.start : log.end);
        return { log, from: log.start, to: place.position };
      });
  }

  async commit(atOnce = false): Promise<void> {
    if (this.plan.habit === 'never-commits' || this.membership?.joining) return;
    const intervalMs = shrunk(this.plan.commitIntervalMs);
    const isDue = atOnce || Math.floor(Date.now() / intervalMs) > Math.floor(this.committedAt / intervalMs);
    if (isDue) this.committedAt = Date.now();
    const hasNews = ({ reached, commit, origin }: Place): boolean =>
      reached !== commit && (this.commitsUnread || commit !== null || reached > origin);
    const moved = isDue ? this.reading.filter(hasNews) : [];
    const places = this.places.filter((place) => place.mustCommit || moved.includes(place));
    if (places.length === 0) return;
    const { topics } = await this.connection.send(OffsetCommit, {
      group: this.plan.group,
      ...(this.membership?.identity ?? { generation: -1, memberId: '' }),
      topics: byTopic(places, ({ log, reached }) => ({ partition: log.partition, offset: reached })),
    });
    // A member whose session has ended is refused, and commits once it has joined again.
    for (const place of places) {
      const answer = topics
        .find(({ name }) => name === place.log.topic)
        ?.partitions.find(({ partition }) => partition === place.log.partition);
      if (answer?.errorCode === ErrorCode.NONE)
        Object.assign(place, { commit: place.reached, mustCommit: false });
    }
  }

  close(): void {
    this.connection.close();
  }

  private get commitsUnread(): boolean {
    return this.plan.habit !== 'commits-after-reading' && this.plan.habit !== 'never-commits';
  }

  private get taken(): Place[] {
    return this.places.filter(({ log }) => log.partition < (this.plan.takes ?? Infinity));
  }

  private get reading(): Place[] {
    if (!this.readRate || this.membership?.isJoined === false) return [];
    return this.taken.filter(({ log }) => log.partition !== this.stuckOn);
  }

  private seek(to: ReaderPlan['from'], mustCommit: boolean): void {
    for (const place of this.taken) {
      place.moveTo(to === 'earliest' ? place.log.start : place.log.end);
      Object.assign(place, { origin: place.position, mustCommit });
    }
  }

  private async keepMembership(): Promise<void> {
    const owned = byTopic(this.taken, ({ log }) => log.partition);
    await this.membership?.keep(owned.map(({ name, partitions }) => ({ topic: name, partitions })));
  }
}

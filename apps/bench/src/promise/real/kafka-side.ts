import {
  type BrokerConnection,
  DescribeGroups,
  EARLIEST_TIMESTAMP,
  ErrorCode,
  LATEST_TIMESTAMP,
  ListOffsets,
  READ_UNCOMMITTED,
} from '@tideline/kafka/wire';
import type { LabKafka, TrueLoss } from '@tideline/lab';
import type { Action, ReaderPlan, WorldPlan } from '../plan';
import type { Sighting } from '../trace';
import { assertDone, connect } from './clients/connect';
import { prepareTransactions } from './clients/producer';
import { Reader } from './clients/reader';
import { DeleteGroups } from './clients/requests';
import { Topic, type TrueDeletion } from './clients/topic';
import type { TrueLog } from './clients/true-log';
import { usesTransactions } from './shared-brokers';

/**
 * A plan's topics and readers on a real broker, and the truth about them. Its calls must not overlap: a loss is
 * exact only because no reader moves between its fetch and the next look at the log starts.
 */
export class KafkaSide {
  readonly losses: TrueLoss[] = [];
  private readonly topics = new Map<string, Topic>();
  private readonly readers = new Map<string, Reader>();
  private steppedAt: number | null = null;

  constructor(
    private readonly plan: WorldPlan,
    private readonly kafka: LabKafka,
    private readonly connection: BrokerConnection,
  ) {}

  async createTopics(): Promise<void> {
    if (usesTransactions(this.plan)) await prepareTransactions(this.connection);
    for (const plan of this.plan.topics) {
      const topic = new Topic(plan, this.kafka.stage, this.connection);
      await topic.create();
      this.topics.set(plan.name, topic);
    }
  }

  /** Writes and reads what has come due since the last step. */
  async step(): Promise<void> {
    const now = Date.now();
    const elapsedMs = now - (this.steppedAt ?? now);
    this.steppedAt = now;
    const readers = [...this.readers.values()];
    await Promise.all([...this.topics.values()].map((topic) => topic.write(elapsedMs)));
    await Promise.all(readers.map((reader) => reader.fetch(elapsedMs)));
    await this.observe();
    for (const reader of readers) {
      for (const { log, from, to } of reader.reset())
        this.noteLoss(reader, log, from, to, Date.now(), 'reset');
    }
    await Promise.all(readers.map((reader) => reader.commit()));
    for (const { places } of readers.filter(({ plan }) => plan.habit === 'purges')) {
      for (const { log, commit } of places) await this.topics.get(log.topic)?.deleteRecords(log, commit ?? 0);
    }
  }

  /** False where it cannot be done, such as to a topic that is gone. */
  async apply(action: Action): Promise<boolean> {
    if ('topic' in action) return this.changeTopic(action);
    return 'group' in action && this.changeGroup(action);
  }

  async sightings(): Promise<Omit<Sighting, 'verdict' | 'visible'>[]> {
    const [withMembers] = await Promise.all([this.groupsWithMembers(), this.observe()]);
    return [...this.readers].flatMap(([group, { places }]) =>
      [...this.topics].flatMap(([topic, { retentionMs, retentionRecords }]) => {
        const partitions = places.filter(({ log }) => log.topic === topic).map((place) => place.truth());
        if (partitions.length === 0) return [];
        return {
          group,
          topic,
          hasMembers: withMembers.has(group),
          retentionMs,
          retentionRecords,
          partitions,
        };
      }),
    );
  }

  /** Other worlds go on using the broker, which should not have to check these logs any more. */
  async close(): Promise<void> {
    for (const reader of this.readers.values()) reader.close();
    this.connection.close();
    for (const name of this.topics.keys()) await this.kafka.stage.deleteTopic(name);
  }

  /** Asks for every start and end, and notes what has been deleted. */
  private async observe(): Promise<void> {
    const [starts, ends] = await Promise.all([
      this.offsetsAt(EARLIEST_TIMESTAMP),
      this.offsetsAt(LATEST_TIMESTAMP),
    ]);
    const at = Date.now();
    for (const topic of this.topics.values()) {
      for (const log of topic.logs) {
        log.end = ends.get(log) ?? log.end;
        for (const deletion of topic.moveStart(log, starts.get(log) ?? log.start, at))
          this.noteDeletion(log, deletion);
      }
    }
  }

  private async offsetsAt(timestamp: number): Promise<Map<TrueLog | undefined, number>> {
    const topics = Array.from(this.topics, ([name, { logs }]) => ({
      name,
      partitions: logs.map(({ partition }) => ({ partition, timestamp })),
    }));
    const reply = await this.connection.send(ListOffsets, { isolationLevel: READ_UNCOMMITTED, topics });
    return new Map(
      reply.topics.flatMap(({ name, partitions }) =>
        partitions.map((answer) => {
          assertDone(`Listing the offsets of ${name}`, answer);
          return [this.topics.get(name)?.logs[answer.partition], Number(answer.offset)] as const;
        }),
      ),
    );
  }

  private async groupsWithMembers(): Promise<Set<string>> {
    if (this.readers.size === 0) return new Set();
    const { groups } = await this.connection.send(DescribeGroups, { ids: [...this.readers.keys()] });
    return new Set(groups.filter(({ members }) => members.length > 0).map(({ id }) => id));
  }

  private noteDeletion(
    log: TrueLog,
    { from, to, at, cause }: Omit<TrueDeletion, 'topic' | 'partition'>,
  ): void {
    for (const reader of this.readers.values()) {
      const place = reader.places.find((one) => one.log === log);
      if (place) this.noteLoss(reader, log, Math.max(place.position, Number(from)), Number(to), at, cause);
    }
  }

  private noteLoss(
    { plan: { group } }: Reader,
    log: TrueLog,
    from: number,
    to: number,
    at: number,
    cause: TrueLoss['cause'],
  ): void {
    const lost = log.recordsIn(from, to);
    const { topic, partition } = log;
    if (lost)
      this.losses.push({ at, group, topic, partition, from: BigInt(lost.from), to: BigInt(lost.to), cause });
  }

  private async changeTopic(action: Extract<Action, { topic: string }>): Promise<boolean> {
    const topic = this.topics.get(action.topic);
    const [log] = topic?.logs ?? [];
    if (!topic || !log) return false;
    switch (action.kind) {
      case 'write-rate':
        topic.writeRate = action.writeRate;
        break;
      case 'abort':
        await topic.abort(action.records);
        break;
      case 'add-partition':
        await topic.addPartition();
        break;
      case 'limits':
        await topic.scaleLimits(action.factor);
        break;
      case 'delete-records':
        await topic.deleteRecords(log, log.start + Math.floor(action.share * (log.end - log.start)));
        await this.observe();
        break;
      case 'delete-topic':
        await this.deleteTopic(topic);
    }
    return true;
  }

  private async deleteTopic({ plan: { name }, logs }: Topic): Promise<void> {
    const at = Date.now();
    await this.kafka.stage.deleteTopic(name);
    for (const log of logs)
      this.noteDeletion(log, { at, from: BigInt(log.start), to: BigInt(log.end), cause: 'topic-deleted' });
    this.topics.delete(name);
  }

  private async changeGroup(action: Extract<Action, { group: string }>): Promise<boolean> {
    if (action.kind === 'join') return this.join(action.group);
    const reader = this.readers.get(action.group);
    if (!reader) return false;
    switch (action.kind) {
      case 'leave':
        await reader.leave();
        break;
      case 'crash':
        await reader.crash();
        break;
      case 'hang':
        reader.hang();
        break;
      case 'stick':
        reader.stickOn(action.partition);
        break;
      case 'slow-down':
        reader.slowDown(action.readRate);
        break;
      case 'resume':
        reader.resume();
        break;
      case 'replay':
        if (reader.plan.habit === 'never-commits') return false;
        await reader.replay();
        break;
      case 'delete-group':
        return this.deleteGroup(reader);
    }
    return true;
  }

  private async join(group: string): Promise<boolean> {
    const plan = this.plan.readers.find((one) => one.group === group) as ReaderPlan;
    const reader = new Reader(plan, this.topics, await connect(this.kafka, group));
    this.readers.set(group, reader);
    await reader.join();
    return true;
  }

  /** The broker refuses while the group has a member. */
  private async deleteGroup(reader: Reader): Promise<boolean> {
    const { group } = reader.plan;
    const { groups } = await this.connection.send(DeleteGroups, { groups: [group] });
    if (groups[0]?.errorCode !== ErrorCode.NONE) return false;
    reader.close();
    return this.readers.delete(group);
  }
}

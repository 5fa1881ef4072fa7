import { setTimeout as sleep } from 'node:timers/promises';
import type { PartitionSnapshot } from '@tideline/core';
import type { BrokerLink } from '../cluster/broker-link';
import { Failure } from '../cluster/failure';
import type { MetadataFinder } from '../cluster/metadata-finder';
import { onEachBroker, type Reading } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import { mergeStorageViews, readLogDirs, type StorageView } from './log-dirs';
import { readOffsets } from './offsets';
import { batchByLeader, forEachAnswer, type PartitionBatch } from './partition-batch';
import { SizeRequests } from './size-requests';

/** A new leader refuses "latest" until its high watermark has caught up, which takes a fetch or two. */
const ELECTION_PAUSE_MS = 100;

/** Sizes and ends that are read further apart would not belong together. */
const SIZES_GOOD_FOR_MS = 250;
/** Where the groups take longer, sizes that were read beside them would mostly have to be read again. */
const QUICK_GROUPS_MS = 200;

interface Sizes {
  view: StorageView;
  readAt: number;
}

interface EarlySizes {
  askedAt: number;
  answers: Map<BrokerLink, Promise<Sizes>>;
}

/** Reads each partition's sizes, start and end. */
export class LogReader {
  private previousStarts = new Map<string, (bigint | null)[]>();
  private groupsWereQuick = false;
  private readonly sizeRequests = new SizeRequests();
  /** A link lasts for one read. */
  private readonly withoutSizes = new WeakSet<BrokerLink>();

  constructor(private readonly finder: MetadataFinder) {}

  /** Call it as the groups are asked for. */
  readSizesEarly(reading: Reading, limit: TimeLimit): EarlySizes {
    const answers: EarlySizes['answers'] = new Map();
    if (!this.groupsWereQuick) return { askedAt: performance.now(), answers };
    const wanted = sizesWanted(reading);
    for (const link of reading.links.values()) {
      const asked = this.readSizes(reading, link, wanted, limit);
      answers.set(
        link,
        asked.then((view) => ({ view, readAt: performance.now() })),
      );
    }
    return { askedAt: performance.now(), answers };
  }

  /** Call it once the commits are read. No broker waits for another. */
  async read(reading: Reading, early: EarlySizes, limit: TimeLimit): Promise<StorageView> {
    this.groupsWereQuick = performance.now() - early.askedAt < QUICK_GROUPS_MS;
    const batches = batchByLeader(reading);
    const views = await onEachBroker(reading, (link) =>
      this.readLogsOn(reading, link, batches.get(link), early.answers.get(link), limit),
    );
    return mergeStorageViews(views);
  }

  /**
   * Reads again the partitions whose leader refused, and those whose start has moved since the last read. That
   * deletion may have fallen between their size and their start, and bytes written are worked out from the pair.
   */
  async settle(reading: Reading, limit: TimeLimit): Promise<void> {
    await this.refreshLeaders(reading, limit);
    const unsettled = this.findUnsettled(reading);
    const batches = batchByLeader(reading, (partition) => unsettled.has(partition));
    await Promise.all(
      Array.from(batches, async ([link, batch]) => {
        if (link.error !== null) return;
        if (!this.withoutSizes.has(link)) await this.readSizes(reading, link, batch, limit);
        await readEdges(reading, link, batch, limit);
      }),
    );
    this.finish(reading);
    for (const link of reading.links.values()) {
      if (link.error !== null || !this.withoutSizes.has(link)) continue;
      const message = `Partition and volume sizes are unavailable: broker ${link.id} did not answer DescribeLogDirs`;
      reading.problems.add('coverage-gap', 'sizes', message);
    }
  }

  /** The starts always follow the sizes, so that `settle` notices a deletion between them. The ends need not wait. */
  private async readLogsOn(
    reading: Reading,
    link: BrokerLink,
    led: PartitionBatch | undefined,
    earlySizes: Promise<Sizes> | undefined,
    limit: TimeLimit,
  ): Promise<StorageView> {
    const endsAskedAt = performance.now();
    const [early] = await Promise.all([
      earlySizes,
      earlySizes && led && readOffsets(reading, link, led, 'end', limit),
    ]);
    const sizes = early?.view.access === 'unanswered' ? undefined : early;
    if (sizes && Math.abs(sizes.readAt - endsAskedAt) < SIZES_GOOD_FOR_MS) {
      if (led) await readOffsets(reading, link, led, 'start', limit);
      return sizes.view;
    }
    // Whichever came too soon is read again.
    const fresh = sizes && performance.now() - sizes.readAt < SIZES_GOOD_FOR_MS;
    const view = fresh ? sizes.view : await this.readSizes(reading, link, sizesWanted(reading), limit);
    await readEdges(reading, link, led, limit);
    return view;
  }

  private async readSizes(
    reading: Reading,
    link: BrokerLink,
    batch: PartitionBatch | null,
    limit: TimeLimit,
  ): Promise<StorageView> {
    const view = await readLogDirs(reading, this.sizeRequests, link, batch, limit);
    if (view.access === 'unanswered') this.withoutSizes.add(link);
    else this.withoutSizes.delete(link);
    return view;
  }

  private findUnsettled(reading: Reading): Set<PartitionSnapshot> {
    const unsettled = new Set<PartitionSnapshot>();
    for (const topic of reading.topics.values()) {
      const starts = this.previousStarts.get(topic.name);
      for (const partition of topic.partitions) {
        const previous = starts?.[partition.partition] ?? null;
        if (isIncomplete(partition) || (previous !== null && previous !== partition.start))
          unsettled.add(partition);
      }
    }
    return unsettled;
  }

  private finish(reading: Reading): void {
    this.previousStarts = new Map();
    for (const { name, partitions } of reading.topics.values()) {
      for (const partition of partitions) if (!isIncomplete(partition)) partition.error = null;
      this.previousStarts.set(
        name,
        partitions.map(({ start }) => start),
      );
    }
  }

  private async refreshLeaders(reading: Reading, limit: TimeLimit): Promise<void> {
    const names = [...reading.topics.values()]
      .filter((topic) => topic.partitions.some(wasRefused))
      .map((topic) => topic.name);
    if (names.length === 0 || limit.remainingMs < 2 * ELECTION_PAUSE_MS) return;
    await sleep(ELECTION_PAUSE_MS);
    const reply = await this.finder.describeTopics(names, limit.share(0.5));
    if (reply instanceof Failure) return;
    forEachAnswer(reading, reply.topics, (partition, { leader }) => {
      if (isIncomplete(partition) && reading.links.has(leader)) partition.leader = leader;
    });
  }
}

function isIncomplete({ start, end }: PartitionSnapshot): boolean {
  return start === null || end === null;
}

function wasRefused(partition: PartitionSnapshot): boolean {
  return partition.leader !== null && isIncomplete(partition);
}

/** Null asks for everything, which is cheaper for the broker than a list of everything. */
function sizesWanted({ settings, topics }: Reading): PartitionBatch | null {
  const filtered = settings.topics.include.length > 0 || settings.topics.exclude.length > 0;
  if (!filtered || topics.size === 0) return null;
  return Array.from(topics.values(), (topic) => ({ topic, partitions: topic.partitions }));
}

/** One round trip. Start goes before end, so that it is never the larger. */
async function readEdges(
  reading: Reading,
  link: BrokerLink,
  led: PartitionBatch | undefined,
  limit: TimeLimit,
): Promise<void> {
  if (!led) return;
  await Promise.all([
    readOffsets(reading, link, led, 'start', limit),
    readOffsets(reading, link, led, 'end', limit),
  ]);
}

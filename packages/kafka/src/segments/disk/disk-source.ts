import { partitionOf } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import type { Reading } from '../../cluster/reading';
import type { TimeLimit } from '../../cluster/time-limit';
import { SingleFlight } from '../../single-flight';
import { messageOf } from '../../wire/wire-error';
import { LATE, reportFallback } from '../fallback';
import { askProbe } from '../probe/probe-client';
import type { DirectoryListing, DirectoryScan } from './disk-listing';
import { LogDirectory } from './log-directory';

/** Whole segment listings, from log directories here or on a broker's host. */
export class DiskSource {
  private readonly flight = new SingleFlight<DirectoryScan[] | string>();

  private constructor(
    private readonly name: string,
    private readonly scan: (reading: Reading) => Promise<DirectoryScan[]>,
    /** The broker that the config says it belongs to. */
    private readonly broker: number | null,
  ) {}

  static local(paths: readonly string[]): DiskSource {
    const directories = paths.map((path) => new LogDirectory(path));
    const scan = (reading: Reading): Promise<DirectoryScan[]> => {
      const leads = (broker: number, topic: string, partition: number): boolean =>
        partitionOf(reading.topics.get(topic), partition)?.leader === broker;
      return Promise.all(directories.map((directory) => directory.scan(leads)));
    };
    return new DiskSource('the local log directories', scan, null);
  }

  static probe(broker: number, url: URL, token: string, signal: AbortSignal): DiskSource {
    return new DiskSource(
      `the probe of broker ${broker} (${url.host})`,
      () => askProbe(url, token, signal),
      broker,
    );
  }

  /** Sets the segments of the partitions whose leader's directory it holds. */
  async read(reading: Reading, limit: TimeLimit): Promise<void> {
    const running = this.flight.run(() => this.scan(reading).catch(messageOf));
    const scans = (await waitAtMost(limit.remainingMs, running)) ?? LATE;
    if (typeof scans === 'string') return reportFallback(reading, this.name, scans);
    for (const scan of scans) {
      const fault = 'error' in scan ? scan.error : this.mismatch(reading, scan);
      if (fault !== null) reportFallback(reading, this.name, `${scan.path}: ${fault}`);
      else if ('partitions' in scan) apply(reading, scan);
    }
  }

  private mismatch(reading: Reading, { broker, clusterId }: DirectoryListing): string | null {
    if (clusterId !== null && reading.clusterId !== null && clusterId !== reading.clusterId) {
      return `it belongs to another cluster (${clusterId})`;
    }
    return this.broker === null || this.broker === broker ? null : `it belongs to broker ${broker}`;
  }
}

/** Only the leader's copy counts: each replica rolls and deletes on its own. */
function apply(reading: Reading, directory: DirectoryListing): void {
  for (const { topic: name, partition: index, topicId, segments } of directory.partitions) {
    const topic = reading.topics.get(name);
    const partition = partitionOf(topic, index);
    const recreated = topicId !== null && topic?.id && topicId !== topic.id;
    if (partition?.leader !== directory.broker || recreated) continue;
    partition.segments = { source: 'disk', count: segments.length, list: segments };
  }
}

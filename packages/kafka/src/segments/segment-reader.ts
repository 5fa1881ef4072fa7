import { setMaxListeners } from 'node:events';
import type { ClusterSettings, PartitionSnapshot } from '@tideline/core';
import type { Reading } from '../cluster/reading';
import type { TimeLimit } from '../cluster/time-limit';
import { ListSegmentOffsets } from '../messages';
import { batchByLeader } from '../topics/partition-batch';
import { DiskSource } from './disk/disk-source';
import { JmxSource } from './jmx/jmx-source';
import { readWireSegments } from './wire-segments';

/** Gives each partition the best measured segments at hand: from disk, else the wire, else JMX. */
export class SegmentReader {
  private readonly closing = new AbortController();
  private readonly disks: DiskSource[];
  private readonly exporters: JmxSource[];

  constructor({ logDirs, probes, jmxExporters }: ClusterSettings) {
    const { signal } = this.closing;
    setMaxListeners(0, signal);
    this.disks = probes.map(({ broker, url, token }) =>
      DiskSource.probe(broker, new URL(url), token, signal),
    );
    if (logDirs.length > 0) this.disks.push(DiskSource.local(logDirs));
    this.exporters = jmxExporters.map(({ broker, url }) => new JmxSource(broker, new URL(url), signal));
  }

  async read(reading: Reading, limit: TimeLimit): Promise<void> {
    const diskTimeLimit = limit.share(0.7);
    await Promise.all(this.disks.map((source) => source.read(reading, diskTimeLimit)));
    await Promise.all(
      Array.from(batchByLeader(reading, isUnmeasured), async ([link, batch]) => {
        if (link.error === null && link.versionOf(ListSegmentOffsets) !== null) {
          await readWireSegments(reading, link, batch, limit);
        }
        if (!batch.some(({ partitions }) => partitions.some(isUnmeasured))) return;
        await this.exporters.find(({ broker }) => broker === link.id)?.read(reading, limit);
      }),
    );
  }

  close(): void {
    this.closing.abort();
  }
}

function isUnmeasured({ segments, error }: PartitionSnapshot): boolean {
  return segments === null && error === null;
}

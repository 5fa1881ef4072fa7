import { readdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { type ClusterSettings, HOUR, type SegmentListing } from '@tideline/core';
import { extraJar, freePort, type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { temporaryFolder, temporaryFolderForFile } from '@tideline/testing';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { type Listening, listenOnLoopback } from '../testing/loopback';
import { scopedTo, type Watcher, Watchers } from '../testing/watcher';
import { createProbeHandler } from './probe/probe-handler';

const TOKEN = 'a-token-of-some-length';
const RECORDS = 950;
const FIRST_AT = Date.now() - HOUR;
const scratch = temporaryFolderForFile();
const watchers = new Watchers();
let kafka: LabKafka;
let probe: Listening;
let exporterUrl: string;

beforeAll(async () => {
  const exporter = `127.0.0.1:${await freePort()}`;
  const rules = join(scratch, 'rules.yml');
  writeFileSync(rules, 'includeObjectNames: ["kafka.log:*"]\n');
  exporterUrl = `http://${exporter}/metrics`;
  kafka = await startKafka({
    jvmOptions: [`-javaagent:${await extraJar('jmx-exporter')}=${exporter}:${rules}`],
  });
  probe = await listenOnLoopback(
    createServer(await createProbeHandler({ logDirs: kafka.logDirs, token: TOKEN })),
  );
  for (const [topic, preallocate] of [
    ['log.a-1', false],
    ['log.preallocated', true],
  ] as const) {
    await kafka.stage.createTopic(topic, { config: { 'internal.segment.bytes': 20_000, preallocate } });
    await kafka.stage.produce(topic, {
      count: RECORDS,
      batchRecords: 10,
      timestamp: (index) => FIRST_AT + index,
    });
  }
});

afterAll(async () => {
  await watchers.close();
  await probe?.close();
  await kafka?.stop();
});

function poll(sources: Partial<ClusterSettings>): Promise<Watcher> {
  return watchers.watch({ ...scopedTo('log', kafka.settings()), ...sources }).poll();
}

function segmentsOf(watcher: Watcher, topic = 'log.a-1'): SegmentListing | null {
  return watcher.topic(topic).partitions[0]!.segments;
}

function filesOnDisk(): number {
  return readdirSync(join(kafka.logDirs[0]!, 'log.a-1-0')).filter((name) => name.endsWith('.log')).length;
}

it.each(['log.a-1', 'log.preallocated'])(
  'the directory gives each segment of %s its true size and timestamp',
  async (topic) => {
    const watcher = await poll({ logDirs: kafka.logDirs });
    const list = segmentsOf(watcher, topic)!.list!;
    const ends = [...list.slice(1).map(({ baseOffset }) => Number(baseOffset)), RECORDS];
    expect(list.length).toBeGreaterThan(4);
    expect(list.map(({ largestTimestamp }) => largestTimestamp)).toEqual(
      ends.map((end) => FIRST_AT + end - 1),
    );
    expect(list.reduce((sum, { sizeBytes }) => sum + sizeBytes!, 0)).toBe(
      watcher.topic(topic).partitions[0]?.replicas[0]?.sizeBytes,
    );
  },
);

it('the probe gives what the directory gives', async () => {
  const probed = await poll({ probes: [{ broker: 1, url: `http://${probe.address}`, token: TOKEN }] });
  expect(segmentsOf(probed)).toEqual(segmentsOf(await poll({ logDirs: kafka.logDirs })));
  expect(probed.assessment.topics[0]).toMatchObject({ segments: filesOnDisk(), segmentsSource: 'disk' });
});

it('a failing source gives way to the JMX exporter, then to the estimate, and says so', async () => {
  const probes = [{ broker: 1, url: `http://${probe.address}`, token: 'not-the-right-token' }];
  const counted = await poll({ probes, jmxExporters: [{ broker: 1, url: exporterUrl }] });
  expect(segmentsOf(counted)).toEqual({ source: 'jmx', count: filesOnDisk(), list: null });
  expect(counted.snapshot.problems).toMatchObject([
    { kind: 'fallback', message: expect.stringMatching(/probe of broker 1.*token was refused/) },
  ]);

  const url = `http://reader:hidden-word@127.0.0.1:${await freePort()}/metrics`;
  const estimated = await poll({ logDirs: [scratch], jmxExporters: [{ broker: 1, url }] });
  expect(estimated.assessment.topics[0]?.segmentsSource).toBe('estimate');
  expect(estimated.snapshot.problems.map(({ message }) => message)).toEqual([
    expect.stringMatching(/JMX exporter of broker 1 \(127[\d.:]+\): connection refused/),
    expect.stringContaining('not a Kafka log directory'),
  ]);
});

it('a directory of another cluster is not believed', async () => {
  const other = temporaryFolder();
  writeFileSync(join(other, 'meta.properties'), 'node.id=1\ncluster.id=elsewhere\n');
  const { snapshot } = await poll({ logDirs: [other] });
  expect(snapshot.problems).toMatchObject([
    { kind: 'fallback', message: expect.stringContaining('another cluster') },
  ]);
});

it('the listing follows a real deletion', async () => {
  const watcher = await poll({ logDirs: kafka.logDirs });
  await kafka.stage.alterTopic('log.a-1', { 'retention.ms': 1000 });
  await waitFor('retention', async () => segmentsOf(await watcher.poll())?.count === 1);
  expect(segmentsOf(watcher)?.list).toEqual([
    { baseOffset: BigInt(RECORDS), sizeBytes: 0, largestTimestamp: null },
  ]);
});

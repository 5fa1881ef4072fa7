import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CreateBucketCommand, PutObjectCommand, S3Client } from '@aws-sdk/client-s3';
import type { SparkSettings } from '@tideline/core';
import { canStartS3, freePort, type LabS3, startKafka, startS3 } from '@tideline/lab';
import { temporaryFolderForFile } from '@tideline/testing';
import { runTideline } from '@tideline/tooling';
import pLimit from 'p-limit';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import type { Findings } from '../source';
import { type Files, settingsFor, summaryOf, writeFiles, writtenBy } from './fixtures';
import { sparkSource } from './spark-source';
import { MOST_FILE_BYTES } from './storage';

const folder = temporaryFolderForFile();
const FILES = writtenBy('4.3.0');
const COMMIT = 'v1\n{"nextBatchWatermarkMs":0}';

describe.skipIf(!canStartS3() && !process.env.CI)('checkpoints in S3', () => {
  let server: LabS3;
  let client: S3Client;

  async function upload(prefix: string, files: Files): Promise<void> {
    await pLimit(8).map(Object.entries(files), ([path, content]) =>
      client.send(
        new PutObjectCommand({
          Bucket: 'lake',
          Key: `${prefix}/${path}`,
          Body: Buffer.from(content, 'latin1'),
        }),
      ),
    );
  }

  function read(checkpoint: string, s3: SparkSettings['s3'] = {}): Promise<Findings> {
    const settings = settingsFor(checkpoint, { s3: { endpoint: server.endpoint, ...s3 } });
    return sparkSource(settings).read(new AbortController().signal);
  }

  const summaryAt = async (...where: Parameters<typeof read>) =>
    (await read(...where)).readers.map(summaryOf).join();

  beforeAll(async () => {
    server = await startS3();
    // Nothing may come from the developer's own account, or from a metadata service.
    for (const name of Object.keys(process.env)) if (name.startsWith('AWS_')) vi.stubEnv(name, undefined);
    vi.stubEnv('AWS_EC2_METADATA_DISABLED', 'true');
    vi.stubEnv('AWS_CONFIG_FILE', join(folder, 'none'));
    vi.stubEnv('AWS_SHARED_CREDENTIALS_FILE', join(folder, 'none'));
    vi.stubEnv('AWS_ENDPOINT_URL', server.endpoint);
    vi.stubEnv('AWS_ACCESS_KEY_ID', server.credentials.accessKeyId);
    vi.stubEnv('AWS_SECRET_ACCESS_KEY', server.credentials.secretAccessKey);
    client = new S3Client({ endpoint: server.endpoint, region: 'us-east-1', forcePathStyle: true });
    await client.send(new CreateBucketCommand({ Bucket: 'lake' }));
    await upload('all jobs+ü', { ...FILES, 'planned/commits/': '' });
  });

  afterAll(async () => {
    vi.unstubAllEnvs();
    await server?.stop();
  });

  it('gives what the same files give on a local disk', async () => {
    const local = settingsFor(join(writeFiles(join(folder, 'local'), FILES), '*'));
    const found = await read('s3://lake/all jobs+ü/*');
    expect(found.readers).toHaveLength(7);
    expect(found).toEqual(await sparkSource(local).read(new AbortController().signal));
  });

  it('finds the last commit on a later page of the listing, and passes over an empty one', async () => {
    const commits = Array.from({ length: 1005 }, (_, index) => [`commits/${1000 + index}`, COMMIT]);
    await upload('long', {
      ...Object.fromEntries(commits),
      'commits/2005': '',
      'offsets/2004': 'v1\n{}\n{"orders":{"0":77}}',
    });
    expect(await summaryAt('s3://lake/long')).toBe('orders-0@77');
  });

  it('refuses a file past the limit', async () => {
    await upload('large', { 'commits/0': COMMIT, 'offsets/0': 'v1\n'.padEnd(3 * MOST_FILE_BYTES) });
    expect(await summaryAt('s3://lake/large')).toMatch(/offsets\/0 is larger than/);
  });

  it('names a wrong path, a wrong bucket and a server that is down', async () => {
    expect(await summaryAt('s3://lake/missing')).toMatch(/no Spark checkpoint at s3:\/\/lake\/missing/);
    expect(await summaryAt('s3://pond/job')).toMatch(/no such bucket/);
    const down = await read('s3://lake/*', { endpoint: `http://127.0.0.1:${await freePort()}` });
    expect(down).toMatchObject({ readers: [], error: expect.stringMatching(/cannot list .*ECONNREFUSED/) });
  });

  it('says that credentials are refused, without showing them', async () => {
    vi.stubEnv('AWS_SECRET_ACCESS_KEY', 'wrong-secret');
    onTestFinished(() => void vi.stubEnv('AWS_SECRET_ACCESS_KEY', server.credentials.secretAccessKey));
    // Another region makes another client, which reads the variable anew.
    expect(await summaryAt('s3://lake/job', { region: 'eu-west-1' })).toBe(
      'cannot list s3://lake/job/commits: S3 does not accept the AWS credentials; check or renew them',
    );
  });

  it("is read by the built program, with the SDK's own settings", async () => {
    const kafka = await startKafka();
    onTestFinished(() => kafka.stop());
    await kafka.stage.createTopic('orders', { partitions: 2 });
    await kafka.stage.produce('orders', { count: 100, partition: 'all' });
    const readers = [{ name: 'loader', type: 'spark', checkpoint: 's3a://lake/all jobs+ü/plan*' }];
    const config = join(folder, 'tideline.yaml');
    writeFileSync(
      config,
      JSON.stringify({ clusters: [{ name: 'default', brokers: kafka.brokers, readers }] }),
    );
    const { stdout, stderr } = await runTideline(['check', '--config', config, '--json']);
    expect(stderr).toBe('');
    expect(JSON.parse(stdout).subscriptions).toMatchObject([
      { group: 'loader/planned', readerType: 'spark', topic: 'orders', lag: '160' },
    ]);
  });
});

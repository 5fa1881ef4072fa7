import { describe, expect, it } from 'vitest';
import { sparkReader } from './spark';

const parse = (checkpoint: string) =>
  sparkReader({ directory: '/etc/tideline', env: {} }).safeParse({ type: 'spark', name: 'lake', checkpoint });

describe('the checkpoint of a Spark reader', () => {
  it.each([
    ['/data/lake/', '/data/lake'],
    ['jobs/*', '/etc/tideline/jobs/*'],
    ['file:/data/lake', '/data/lake'],
    ['file:///data/lake', '/data/lake'],
    ['s3a://bucket/jobs//*/', 's3://bucket/jobs/*'],
    ['s3://bucket', 's3://bucket'],
  ])('takes %s', (text, expected) => {
    expect(parse(text).data?.checkpoint).toBe(expected);
  });

  it.each([
    ['hdfs://namenode/lake', /local path or an s3/],
    ['dbfs:/lake', /local path or an s3/],
    ['file://host/lake', /local path or an s3/],
    ['/data/**', /no \*\*/],
    ['s3://*/lake', /s3:\/\/BUCKET\/PATH/],
    ['s3a://key:hunter2@bucket/lake', /^(?!.*hunter2).*credentials/],
  ])('refuses %s', (text, message) => {
    expect(parse(text).error?.issues[0]?.message).toMatch(message);
  });
});

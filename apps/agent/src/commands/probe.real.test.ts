import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolderForFile } from '@tideline/testing';
import { runTideline, startTideline } from '@tideline/tooling';
import { expect, it, onTestFinished } from 'vitest';

const TOKEN = 'a-token-of-some-length';
const logDir = temporaryFolderForFile();
const tokenFile = join(logDir, 'token');
writeFileSync(tokenFile, `${TOKEN}\n`);
writeFileSync(join(logDir, 'meta.properties'), 'node.id=3\n');
mkdirSync(join(logDir, 'orders-0'));
writeFileSync(join(logDir, 'orders-0', '00000000000000000042.log'), '');

it('serves the listing to its token alone, and stops cleanly', async () => {
  const probe = await startTideline(['probe', '--log-dirs', logDir, '--token-file', tokenFile]);
  onTestFinished(async () => void (await probe.stop()));
  const url = `${probe.url}/v1/segments`;
  expect((await fetch(url)).status).toBe(401);
  const listing = await (await fetch(url, { headers: { authorization: `Bearer ${TOKEN}` } })).json();
  expect(listing).toMatchObject({
    directories: [{ broker: 3, partitions: [{ topic: 'orders', segments: [['42', 0, null]] }] }],
  });
  expect(await probe.stop()).toBe(0);
  expect(probe.output()).not.toContain(TOKEN);
});

it.each([
  ['no token', ['--log-dirs', logDir], /needs a token/],
  ['no directory', ['--token-file', tokenFile], /--log-dirs/],
  ['a missing directory', ['--token-file', tokenFile, '--log-dirs', join(logDir, 'gone')], /does not exist/],
])('refuses to start with %s, in one line', async (_, flags, reason) => {
  const { code, stderr } = await runTideline(['probe', ...flags]);
  expect(code).toBe(3);
  expect(stderr.trim().split('\n')).toEqual([expect.stringMatching(reason)]);
});

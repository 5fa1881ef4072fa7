import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Config, loadConfig } from '@tideline/config';
import { MINUTE } from '@tideline/core';
import { temporaryFolderForFile } from '@tideline/testing';
import { expect, onTestFinished, test, vi } from 'vitest';
import type { Logger } from '../log';
import { watchConfig } from './live-config';

const directory = temporaryFolderForFile();

test('a new team is taken up once its file arrives, and the wait is logged once', async () => {
  const write = (name: string, text: string): void => writeFileSync(join(directory, name), text);
  const load = (): Config => loadConfig({ config: 'tideline.yaml' }, { directory, env: {} });
  write('tideline.yaml', 'teams: []');
  const initial = load();
  write('tideline.yaml', 'teams: [{ name: web, include: web.yaml }]');
  vi.useFakeTimers();
  const [accept, error] = [vi.fn(), vi.fn()];
  const stop = watchConfig({ initial, load, accept, log: { error, info: vi.fn() } as unknown as Logger });
  onTestFinished(() => {
    stop();
    vi.useRealTimers();
  });

  process.listeners('SIGHUP').at(-1)!('SIGHUP');
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(error.mock.calls).toEqual([[expect.stringContaining('web.yaml: there is no such file')]]);

  write('web.yaml', 'rules: [{ name: fresh }]');
  await vi.advanceTimersByTimeAsync(MINUTE);
  expect(accept.mock.calls).toMatchObject([[{ rules: [{ name: 'web/fresh' }] }]]);
});

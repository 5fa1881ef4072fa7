import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { test as base, expect } from '@playwright/test';
import { type Config, loadConfig } from '@tideline/config';
import { type LabKafka, startKafka } from '@tideline/lab';
import { type Receiver, startReceiver } from '@tideline/notify/testing';
import { type RunningTideline, startTideline } from '@tideline/tooling';

const STARTING = { scope: 'worker', timeout: 240_000 } as const;

interface Strictness {
  /** Console errors that a test provokes on purpose. */
  expectedErrors: RegExp | null;
  noConsoleErrors: undefined;
}

/** Any console error, uncaught exception or browser dialog fails the test. */
export const strictTest = base.extend<Strictness>({
  expectedErrors: [null, { option: true }],
  noConsoleErrors: [
    async ({ page, expectedErrors }, use) => {
      const errors: string[] = [];
      page.on(
        'console',
        (message) => message.type() === 'error' && errors.push(`${message.text()} ${message.location().url}`),
      );
      page.on('pageerror', (error) => errors.push(error.message));
      page.on('dialog', (dialog) => {
        errors.push(`A script opened a dialog: ${dialog.message()}`);
        void dialog.dismiss();
      });
      await use(undefined);
      await page.close();
      expect(errors.filter((error) => !expectedErrors?.test(error))).toEqual([]);
    },
    { auto: true },
  ],
});

/** Durations shrunk to suit a retention of under a minute. The warning and critical lines are the defaults. */
export const QUICK_CONFIG = {
  interval: '1s',
  timeout: '15s',
  forecast: { paceWindow: '5s', stallMin: '3s', stallMax: '10s', settle: '3s', recentRate: '10s' },
  alerts: { pending: '1s', groupWait: '0' },
};

interface Servers {
  kafka: LabKafka;
  webhook: Receiver;
  tideline: RunningTideline;
  demo: RunningTideline;
  crowd: RunningTideline;
}

export async function running(
  starting: Promise<RunningTideline>,
  use: (tideline: RunningTideline) => Promise<void>,
): Promise<void> {
  const tideline = await starting;
  await use(tideline);
  await tideline.stop();
}

/** Each server starts when a test first needs it. Playwright reads what that is from the first parameter. */
const withServers = strictTest.extend<object, Servers>({
  kafka: [
    async ({ browser: _ }, use) => {
      const kafka = await startKafka();
      await use(kafka);
      await kafka.stop();
    },
    STARTING,
  ],
  webhook: [
    async ({ browser: _ }, use) => {
      const webhook = await startReceiver();
      await use(webhook);
      await webhook.close();
    },
    STARTING,
  ],
  tideline: [
    ({ kafka, webhook }, use) => {
      const flags = ['--log-dirs', kafka.logDirs.join(), '--webhook', webhook.url];
      const clusters = [{ brokers: kafka.brokers, holds: { topics: ['invoices'], maxDiskUsed: '100%' } }];
      return running(startTideline(['start', ...flags], { config: { ...QUICK_CONFIG, clusters } }), use);
    },
    STARTING,
  ],
  demo: [
    ({ browser: _ }, use) => running(startTideline(['demo', '--simulated', '--days', '30']), use),
    STARTING,
  ],
  crowd: [
    ({ browser: _ }, use) => running(startTideline(['demo', '--simulated', '--scale', '--days', '1']), use),
    STARTING,
  ],
});

export const realTest = withServers.extend({ baseURL: ({ tideline }, use) => use(tideline.url) });
export const simulatedTest = withServers.extend({ baseURL: ({ demo }, use) => use(demo.url) });
export const crowdedTest = withServers.extend({ baseURL: ({ crowd }, use) => use(crowd.url) });

/** Tests of a dashboard with no agent, on a database that `record` fills. */
export function storyTest(record: (config: Config, now: number) => Promise<void>) {
  return strictTest.extend<object, { story: RunningTideline }>({
    story: [
      async ({ browser: _ }, use) => {
        const directory = await mkdtemp(join(tmpdir(), 'tideline-story-'));
        const config = loadConfig({}, { directory, env: {} });
        await record(config, Date.now());
        await running(startTideline(['web', '--database', config.databaseUrl]), use);
        await rm(directory, { recursive: true });
      },
      STARTING,
    ],
    baseURL: ({ story }, use) => use(story.url),
  });
}

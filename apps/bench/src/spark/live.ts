// A live Spark job is killed under the built program: it must be paged for, and its loss be what the broker deleted.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { ApiLoss, ApiSubscription } from '@tideline/api';
import { MINUTE, SECOND } from '@tideline/core';
import { startKafka, startSpark, waitFor } from '@tideline/lab';
import { startReceiver } from '@tideline/notify/testing';
import { type RunningTideline, startTideline } from '@tideline/tooling';

const READER = 'lake/live';
const startedAt = Date.now();
const say = (text: string): void =>
  console.log(`${Math.round((Date.now() - startedAt) / SECOND)} s: ${text}`);

const [kafka, pager] = await Promise.all([startKafka(), startReceiver()]);
const { stage } = kafka;
let tideline: RunningTideline | undefined;

async function get<Body>(path: string): Promise<Body> {
  return (await fetch(`${tideline?.url}/api/v1${path}`)).json() as Promise<Body>;
}
const losses = async () => (await get<{ losses: ApiLoss[] }>('/losses')).losses;
const pages = () =>
  pager
    .accepted()
    .map(({ body }) => JSON.parse(body))
    .filter(({ event_action, payload }) => event_action === 'trigger' && payload.summary.includes(READER));

try {
  await stage.createTopic('orders', { config: { 'retention.ms': MINUTE, 'segment.ms': 5 * SECOND } });
  stage.startProducer({ topic: 'orders', rate: 20, tickMs: 250 });
  const checkpoints = join(kafka.directory, 'checkpoints');
  const spark = await startSpark(kafka, '4.3.0', checkpoints, ['live']);
  await waitFor('a first commit', () => existsSync(join(checkpoints, 'live/commits/1')), 3 * MINUTE);
  tideline = await startTideline(['start'], {
    config: {
      interval: '2s',
      timeout: '15s',
      forecast: { paceWindow: '10s', stallMin: '10s', stallMax: '15s', settle: '5s', recentRate: '10s' },
      alerts: { pending: '2s', groupWait: '0' },
      channels: [{ name: 'pager', type: 'pagerduty', routingKey: 'a'.repeat(32), url: pager.url }],
      clusters: [
        {
          brokers: kafka.brokers,
          readers: [{ name: 'lake', type: 'spark', checkpoint: join(checkpoints, '*') }],
        },
      ],
    },
  });
  await waitFor('a first deletion', async () => (await stage.offsets('orders')).start > 0n, 2 * MINUTE);
  await sleep(15 * SECOND);
  const [running] = (await get<{ subscriptions: ApiSubscription[] }>('/report')).subscriptions;
  assert(running, 'The query is not listed');
  say(`${running.group} (${running.readerType}) is ${running.status}, with ${pages().length} pages`);
  assert.deepEqual([running.group, running.status, pages()], [READER, 'ok', []]);

  await spark.stop('SIGKILL');
  say('Spark is killed');
  const page = await waitFor('a page', () => pages()[0], 2 * MINUTE);
  const startAtPage = (await stage.offsets('orders')).start;
  say(`Paged, with the log starting at ${startAtPage}: ${page.payload.summary}`);

  await waitFor('a loss', async () => (await losses())[0], 2 * MINUTE);
  await stage.alterTopic('orders', { 'retention.ms': -1 });
  await sleep(10 * SECOND);
  const lost = (await losses()).map(({ from, to, certainty }) => ({ from, to, certainty }));
  const { start } = await stage.offsets('orders');
  say(`The log starts at ${start}, and Tideline has recorded ${JSON.stringify(lost)}`);

  // Spark has the last word on where it had stopped.
  const restarted = await startSpark(kafka, '4.3.0', checkpoints, ['live']);
  await waitFor('Spark to fail on its missing records', () => !restarted.running, 3 * MINUTE);
  const [, from] = /Could not read records in offset \[(\d+),/.exec(restarted.stderr) ?? [];
  assert(from, restarted.tail);
  say(`Restarted, Spark cannot read from offset ${from}`);
  assert(startAtPage <= BigInt(from), 'The page came after the loss');
  assert.deepEqual(lost, [{ from, to: `${start}`, certainty: 'certain' }]);
} finally {
  await tideline?.stop();
  await Promise.all([kafka.stop(), pager.close()]);
}

/**
 * Writes fixtures/VERSION.db: what this version's agent has stored by the end of the story. VERSION.json.gz is what
 * this version reads back from it. For an earlier release, copy this folder into a checkout of it and run the script
 * there, with the names that the release had. `--every-kind` writes the second story instead.
 */

import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { loadConfig } from '@tideline/config';
import { DAY, DEFAULT_HISTORY_SETTINGS, defaultClusterSettings } from '@tideline/core';
import { waitFor } from '@tideline/lab';
import { SimulatedCluster } from '@tideline/lab/simulated';
import { pagerDutyService, startReceiver } from '@tideline/notify/testing';
import { openStore } from '@tideline/store';
import { pino } from 'pino';
import { startAlertingFor } from '../poll/agent';
import { ClusterPoller } from '../poll/cluster-poller';
import { EVERY_KIND_CLUSTER, stageEveryKind } from './every-kind';
import { readBack } from './read-back';
import { configFor, FIRST_POLL_AT, INTERVAL_MS, START_AT, stageStory, UPGRADE_AT } from './story';

const isEveryKind = process.argv.includes('--every-kind');
const source = new SimulatedCluster({ startAt: START_AT, ...(isEveryKind && EVERY_KIND_CLUSTER) });
(isEveryKind ? stageEveryKind : stageStory)(source);
Date.now = () => source.now;

const [hook, pager] = await Promise.all([startReceiver(), startReceiver(pagerDutyService())]);
const directory = mkdtempSync(join(tmpdir(), 'tideline-fixture-'));
writeFileSync(join(directory, 'tideline.yaml'), JSON.stringify(configFor(hook.url, pager.url)));
const config = loadConfig({ config: 'tideline.yaml' }, { directory, env: {} });
const store = await openStore(`file:${join(directory, 'tideline.db')}`);
const alerting = startAlertingFor(store, pino({ level: 'silent' }), () => config);
const lease = await store.leases.acquire('default', DAY);
if (!lease) throw new Error('A new database has no lease to lose.');
const held = await ClusterPoller.load(lease, store, alerting);
const cluster = defaultClusterSettings('default', ['simulated:9092']);

async function decide(at: number): Promise<void> {
  const { items } = await store.alerts.list({ limit: 100 });
  const alertId =
    items.find(({ group }) => group === (isEveryKind ? 'by-size' : 'losing-acknowledged'))?.id ?? '';
  await store.alerts.acknowledge({ alertId, author: 'on-call', note: 'Replaying.', at });
  await store.alerts.addSilence({
    match: { group: 'losing-silenced' },
    kind: null,
    plannedWork: true,
    author: 'on-call',
    reason: 'Migration.',
    startsAt: at,
    endsAt: at + DAY,
    createdAt: at,
  });
  await store.alerts.retire({
    match: { group: 'old-*' },
    author: 'on-call',
    reason: 'Shut down.',
    createdAt: at,
  });
  const session = { tokenHash: 'hash', name: 'on-call', role: 'operator', method: 'password', seal: 'seal' };
  await store.access.addSession({ ...session, expiresAt: at + DAY }, at);
  await store.access.countAttempt('address', at, DAY);
  await store.access.recordChange({
    at,
    author: 'on-call',
    address: '192.0.2.1',
    operation: 'retire',
    subject: 'old-*',
  });
}

for (let at = FIRST_POLL_AT; at <= UPGRADE_AT; at += INTERVAL_MS) {
  source.advanceTo(at);
  if (at === UPGRADE_AT - 2 * INTERVAL_MS) {
    await decide(at);
    // The acknowledgement and the last page are still in the outbox when the agent stops.
    pager.respond = () => ({ status: 503 });
  }
  await held.poll({ source, cluster, config, now: () => at });
  await store.maintain(lease, { now: at, history: DEFAULT_HISTORY_SETTINGS, budgetMs: DAY });
  await waitFor('the messages', async () => {
    const pending = await store.alerts.outbox.pending(['default']);
    return pending.every(({ attempts }) => attempts > 0);
  });
}
await held.saveMemory();
await alerting.stop();
await store.leases.release(lease);

const { version } = JSON.parse(readFileSync(join(import.meta.dirname, '../../../../package.json'), 'utf8'));
const target = join(import.meta.dirname, 'fixtures', `${version}${isEveryKind ? '-every-kind' : ''}.db`);
mkdirSync(join(target, '..'), { recursive: true });
await store.db.execute('VACUUM INTO ?', [target]);
writeFileSync(target.replace(/db$/, 'json.gz'), gzipSync(await readBack(store)));
await Promise.all([store.close(), hook.close(), pager.close()]);
rmSync(directory, { recursive: true });
console.log(`Wrote ${target}`);

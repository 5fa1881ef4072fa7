/** Writes fixtures/VERSION.db: a small database of this version, which every later version must open. */

import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DEFAULT_HISTORY_SETTINGS, HOUR, MINUTE } from '@tideline/core';
import { copySqlite } from '../src/backup/copy-sqlite';
import { openStore } from '../src/open-store';
import { aLoss, anAssessment, aSubscription } from '../src/testing/assessments';
import { FIXTURE, FIXTURES_FOLDER } from '../src/testing/fixture';

const { version } = JSON.parse(readFileSync(join(import.meta.dirname, '../../../package.json'), 'utf8'));
const scratch = mkdtempSync(join(tmpdir(), 'tideline-fixture-'));
const path = join(scratch, 'tideline.db');
const store = await openStore(`file:${path}`);
const lease = await store.leases.acquire('main', HOUR);
if (!lease) throw new Error('A new database has no lease to lose.');

const { firstAt, polls, group } = FIXTURE;
for (let index = 0; index < polls; index++) {
  const at = firstAt + index * MINUTE;
  const first = index === 0;
  const change = { setting: 'retention.ms', from: '1', to: '2' };
  const assessment = anAssessment(at, {
    subscriptions: [
      aSubscription(group, 'orders', {
        lag: BigInt(index),
        lagAgeMs: index ** 2,
        retentionUsed: index / 1000,
      }),
    ],
    losses: first ? [aLoss('loss', at, { group })] : [],
    events: first
      ? [{ kind: 'config-changed', at, topic: 'orders', group: null, message: 'Raised.', change }]
      : [],
  });
  await store.savePoll(lease, {
    assessment,
    memory: [{ key: 'kept', data: '{}' }],
    intervalMs: MINUTE,
    elapsedMs: 5,
  });
  await store.maintain(lease, { now: at, history: DEFAULT_HISTORY_SETTINGS, budgetMs: MINUTE });
}
await store.alerts.retire({
  match: { group: 'old-*' },
  author: 'operator',
  reason: 'Shut down.',
  createdAt: firstAt,
});
await store.leases.release(lease);
await store.close();

const target = join(FIXTURES_FOLDER, `${version}.db`);
await copySqlite(path, target);
rmSync(scratch, { recursive: true });
console.log(`Wrote ${target}`);

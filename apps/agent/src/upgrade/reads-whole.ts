import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Checkpoints, openStore, type Store } from '@tideline/store';
import { temporaryFolder } from '@tideline/testing';
import { expect, onTestFinished, vi } from 'vitest';
import { readBack } from './read-back';
import { UPGRADE_AT } from './story';

export const FIXTURES = ['0.1.0', '0.1.0-every-kind'];
const FOLDER = join(import.meta.dirname, 'fixtures');
/** What 0.1.0 kept for its own use, and nothing asks for now. */
const DROPPED = ['pageable', 'lastKnown'];
const DROPPED_FROM_MEMORY = ['readRecordsPerSecond', 'earliestLossAt'];

export async function openForTest(url: string): Promise<Store> {
  const store = await openStore(url);
  onTestFinished(() => store.close());
  return store;
}

/** Gives its URL. */
export function copyOfFixture(fixture: string): string {
  const path = join(temporaryFolder(), 'tideline.db');
  copyFileSync(join(FOLDER, `${fixture}.db`), path);
  return `file:${path}`;
}

export function openFixture(fixture: string): Promise<Store> {
  return openForTest(copyOfFixture(fixture));
}

export async function tablesOf(sqlite: Store): Promise<string[]> {
  const rows = await sqlite.db.query<{ name: string }>(
    `SELECT "name" FROM sqlite_master WHERE "type" = 'table' AND "name" GLOB '[A-Z]*'`,
  );
  return rows.map(({ name }) => name);
}

function parseWithout(dropped: string[], json: string): object {
  return JSON.parse(json, (key, value) => {
    if (dropped.includes(key)) return undefined;
    // A subscription's labels were its rule's.
    if (value?.rule?.labels) {
      const { labels, ...rule } = value.rule;
      return { ...value, rule, labels };
    }
    // A listed topic's growth is now worked out from its history.
    if (typeof value?.readers === 'number' && 'growthBytesPerSecond' in value)
      delete value.growthBytesPerSecond;
    return value?.$offset ? BigInt(value.$offset) : value;
  });
}

/** Every value that 0.1.0 read from its database is still read, and every value of its forecast's memory. */
export async function expectReadsWhole(store: Store, fixture: string): Promise<void> {
  const clock = vi.spyOn(Date, 'now').mockReturnValue(UPGRADE_AT);
  onTestFinished(() => clock.mockRestore());
  const readByRelease = gunzipSync(readFileSync(join(FOLDER, `${fixture}.json.gz`))).toString();
  expect(JSON.parse(await readBack(store))).toMatchObject(parseWithout(DROPPED, readByRelease));

  const records = await store.loadMemory('default');
  const rewritten = new Map(new Checkpoints(records).take('all').map(({ key, data }) => [key, data]));
  expect(records).toHaveLength(await store.db.prisma.memory.count());
  for (const { key, data } of records) {
    const [before, after] = [data, rewritten.get(key)].map((text) => text?.replace(/^\d+ \w+ /, '') ?? '');
    expect(data).toMatch(/^2 /);
    const stored = parseWithout(DROPPED_FROM_MEMORY, before ?? '');
    // 0.1.0 ended this list at the last commit.
    if ('group' in stored && stored.group === 'partial') Reflect.get(stored, 'cursors').push(null);
    expect(parseWithout([], after ?? '')).toMatchObject(stored);
  }
}

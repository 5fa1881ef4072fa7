import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Rig } from '../testing/rig';
import { runCommand } from '../testing/run-command';

async function stage(): Promise<{ rig: Rig; run(...words: string[]): Promise<string> }> {
  const rig = await Rig.start({});
  const database = `file:${join(dirname(rig.config.file ?? ''), 'test.db')}`;
  return { rig, run: (...words) => runCommand(...words, '--database', database) };
}

test('a silence is planned work unless it is told to mute losses', async () => {
  const { rig, run } = await stage();
  const add = (reason: string, ...flags: string[]) =>
    run('silence', 'add', '--group', 'a', '--for', '1h', '--reason', reason, ...flags);
  await add('plain');
  await add('planned', '--planned-work');
  await add('muted', '--mute-losses');
  await expect(add('both', '--mute-losses', '--planned-work')).rejects.toThrow('cannot be used with');
  const { items } = await rig.store.alerts.silences({ now: Date.now(), limit: 9 });
  expect(Object.fromEntries(items.map(({ reason, plannedWork }) => [reason, plannedWork]))).toEqual({
    plain: true,
    planned: true,
    muted: false,
  });
});

test('alerts are acknowledged by pattern or by id, but not by both or neither', async () => {
  const { rig, run } = await stage();
  for (const group of ['tmp-1', 'tmp-2', 'billing']) await rig.stall(group);
  await expect(run('alerts', 'ack')).rejects.toThrow('either by their ids');
  await expect(run('alerts', 'ack', 'an-id', '--group', '*')).rejects.toThrow('either by their ids');
  await expect(run('alerts', 'ack', '--group', '')).rejects.toThrow('empty pattern');
  expect(await run('alerts', 'ack', '--kind', 'blind')).toContain('No unacknowledged alert');
  expect(await run('alerts', 'ack', '--group', 'tmp-*')).toBe('Alerts acknowledged: 2.\n');
  await rig.poll();
  const left = (await rig.alerts()).filter(({ acknowledgement }) => !acknowledgement);
  expect(left).toMatchObject([{ group: 'billing' }]);
  expect(await run('alerts', 'ack', left[0]!.id)).toMatch(/^Acknowledged/);
});

test('a silence says what it matches, and a retirement leaves its author and reason on the timeline', async () => {
  const { rig, run } = await stage();
  await rig.stall('etl');
  const silence = (group: string) =>
    run('silence', 'add', '--group', group, '--for', '2h', '--reason', 'work');
  expect(await silence('etl, ledger')).toContain('It matches 0 subscriptions.');
  expect(await silence('etl')).toContain('They will break it and page');
  await run('retire', 'add', '--group', 'etl', '--author', 'ada', '--reason', 'Replaced');
  await rig.poll();
  expect(await rig.alerts()).toMatchObject([{ resolution: 'retired', ending: 'Retired by ada: Replaced' }]);
});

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

test('--team narrows a list, and confines a decision', async () => {
  const rig = await Rig.start({
    teams: [
      { name: 'web', groups: ['web-*'] },
      { name: 'data', groups: ['etl'] },
    ],
  });
  const file = rig.config.file ?? '';
  const run = (...words: string[]) =>
    runCommand(...words, '--config', file, '--database', `file:${join(dirname(file), 'test.db')}`);
  for (const group of ['web-1', 'stray']) await rig.stall(group);
  const listed = async (team: string) =>
    JSON.parse(await run('alerts', 'list', '--team', team, '--json')).alerts;
  expect(await listed('web')).toMatchObject([{ group: 'web-1', team: 'web' }]);
  expect(await listed('unowned')).toMatchObject([{ group: 'stray', team: null }]);
  await expect(listed('wbe')).rejects.toThrow('there is no team "wbe"');

  expect(await run('silence', 'add', '--team', 'web', '--for', '1h', '--reason', 'move')).toContain(
    'matches 1 subscription',
  );
  expect(await run('silence', 'list', '--team', 'web')).toContain('team=web');
  expect(await run('silence', 'list', '--team', 'data')).toContain('No silences');
  expect(await run('alerts', 'ack', '--team', 'unowned')).toContain('acknowledged: 1');
  expect(await run('retire', 'add', '--team', 'web', '--group', '*', '--reason', 'gone')).toContain(
    'matches 1 subscription',
  );
  await rig.poll();
  expect([await listed('web'), await listed('unowned')]).toMatchObject([[], [{ group: 'stray' }]]);
  expect(await runCommand('config', 'check', '--config', file)).toContain('Warning: team web has no channel');
});

import type { ApiBody } from '@tideline/api';
import { beforeAll, expect, it } from 'vitest';
import { call, refusal, send, temporaryConfig } from '../testing/in-process';
import { recordStory } from '../testing/story';

const config = temporaryConfig();
const good = { topic: 'orders', partition: 0, offset: '12' };

beforeAll(() => recordStory(config, Date.now()));

it.each([
  [{ positions: [{ ...good, offset: 12 }] }, /^400 positions.0.offset: expected a decimal string/],
  ...['-1', '1.5', '1e3', '0x10', '', ' 1', '9223372036854775808'].map((offset): [object, RegExp] => [
    { positions: [{ ...good, offset }] },
    /^400 positions.0.offset: expected a decimal string/,
  ]),
  [{ positions: [{ ...good, partition: -1 }] }, /^400 positions.0.partition: expected a whole number/],
  [{ positions: [good, good] }, /^400 positions.1: this partition is given twice/],
  [{ positions: [] }, /^400 positions: expected at least one/],
  [
    { positions: Array.from({ length: 1001 }, (_, partition) => ({ ...good, partition })) },
    /^400 .*at most 1,000 positions/,
  ],
  [{ positions: Array(3000).fill(good) }, /^413 /],
  [{ reader: '' }, /^400 reader: /],
  [{ reader: 'two\nlines' }, /^400 reader: /],
  [{ reader: 'x'.repeat(201) }, /^400 reader: /],
  [{ reader: 'healthy' }, /^409 .*belongs to a consumer group/],
  [{ cluster: 'other' }, /^404 .*cluster named "other"/],
  [{ positions: [good, { ...good, topic: 'deleted' }] }, /^404 .*no topic "deleted"/],
  [{ positions: [good, { ...good, partition: 3 }] }, /^404 .*no partition 3/],
  [{ positions: [{ ...good, offset: '1772420000000' }] }, /^400 Offset 1772420000000 is past the end/],
])('refuses bad push %#, and stores nothing', async (change, expected) => {
  const body = { reader: 'loader', positions: [good], ...change } as ApiBody<'pushPositions'>;
  expect(await refusal(send('pushPositions', { body }))).toMatch(expected);
  expect((await call('listPositions')).positions).toEqual([]);
});

it('stores, lists and removes a reader, and logs only the removal as a change', async () => {
  expect(await call('pushPositions', { body: { reader: 'loader', positions: [good] } })).toEqual({
    cluster: 'default',
    reader: 'loader',
    stored: 1,
    unconfirmed: [],
  });
  const { positions } = await call('listPositions', { query: { reader: 'loader' } });
  expect(positions).toMatchObject([{ cluster: 'default', reader: 'loader', ...good }]);
  expect(await call('removePositions', { query: { reader: 'loader' } })).toEqual({ removed: positions });
  expect(await refusal(send('removePositions', { query: { reader: 'loader' } }))).toMatch(/^404 /);
  expect((await call('listChanges')).changes).toMatchObject([
    { operation: 'removePositions', subject: 'loader' },
  ]);
});

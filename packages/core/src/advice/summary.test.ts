import { expect, test } from 'vitest';
import { HOUR, summarizeSubscription } from '../index';
import { stageStopped } from '../testing/simulated-watch';

test('the summary says what is lost, when and why', async () => {
  const { watch } = await stageStopped({ retentionMs: 10 * HOUR }, 9 * HOUR);
  expect(summarizeSubscription(watch.context('billing'))).toMatch(
    /^billing has stopped on orders, and retention\.ms \(10h\) can start deleting its 3,240,\d{3} unread records in (59m 5\ds|1h), at 2026-01-19 0[01]:\d\d:\d\d UTC\.$/,
  );
});

import type { Hold, LimitSettings, Raise } from '@tideline/core';
import { DAY, HOUR } from '@tideline/core';
import { describe, expect, test } from 'vitest';
import { saveRaiseBatch } from '../raises/agent-side';
import { Harness, type NewDatabase, T0 } from '../testing/harness';

const original: LimitSettings = {
  retentionMs: DAY,
  retentionBytes: 'unlimited',
  inherited: ['retention.ms'],
};
const raised: LimitSettings = { ...original, retentionMs: 40 * DAY, inherited: [] };
const shared = { cluster: 'main', topic: 'orders', topicId: 'a', summary: '', openedAt: T0, endedAt: null };

const raise: Raise = {
  ...shared,
  id: 'r',
  state: 'safe-to-undo',
  original,
  raised,
  neededBy: ['billing'],
  extraBytes: 2 ** 40,
  undoCommand: 'kafka-configs.sh',
  told: true,
  permanentBy: null,
};

const hold: Hold = {
  ...shared,
  id: 'h',
  group: 'billing',
  asked: { author: 'on-call', buysMs: DAY },
  state: 'active',
  base: original,
  applied: raised,
  intents: [raised],
  sendFailure: null,
  unseenSends: 0,
  obstacle: null,
  heldFor: ['billing'],
  boughtUntil: T0 + DAY,
  waitsFor: null,
  lastsUntil: T0 + 14 * DAY,
  releaseAskedBy: null,
};

export function describeRaises(newDatabase: NewDatabase): void {
  describe('raises and holds', () => {
    test("are read back whole, and the agent's next save keeps what people decided", async () => {
      const harness = await Harness.open(await newDatabase());
      const { db, raises } = harness.store;
      const steps = [{ at: T0, hold, operation: 'holdApplied' as const, message: 'Tideline holds orders.' }];
      const save = (): Promise<void> =>
        db.transaction((tx) => saveRaiseBatch(tx, { raises: [raise], holds: [hold], steps }));
      await harness.save(T0);
      await save();
      expect(await raises.loadOpen('main')).toEqual({ raises: [raise], holds: [hold] });
      expect((await raises.list({ ended: false, limit: 9 }, T0)).items).toEqual([raise]);
      expect((await raises.list({ limit: 9 }, T0 + HOUR * 9)).items).toMatchObject([{ state: 'needed' }]);

      await raises.markPermanent('r', 'lead', T0);
      await raises.askRelease('h', 'on-call');
      await save();
      expect(await raises.loadOpen('main')).toMatchObject({
        raises: [{ permanentBy: 'lead' }],
        holds: [{ releaseAskedBy: 'on-call' }],
      });
      expect((await raises.list({ ended: true, limit: 9 }, T0)).items).toMatchObject([{ state: 'ended' }]);
      expect(await harness.count('Change')).toBe(1);
    });
  });
}

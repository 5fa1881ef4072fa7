import { describe, expect, test } from 'vitest';
import type { ReaderNotice } from '../model/assessment';
import { DAY, HOUR, MINUTE } from '../text/duration';
import { QUIET_REASONS, type QuietReason } from './paging';
import { Scene } from './testing/scene';

const notice = (scene: Scene, kind: ReaderNotice['kind']) =>
  scene.poll([], { notices: [{ kind, topic: 'orders', group: 'billing', message: 'Note.', commits: null }] });

/** For each reason: what comes before, which may page, and then what must not. */
const STAGINGS: Record<QuietReason, { before?(scene: Scene): void; quiet(scene: Scene): void }> = {
  silenced: { before: (scene) => scene.silence(DAY), quiet: (scene) => scene.stay('critical', HOUR) },
  acknowledged: {
    before(scene) {
      scene.stay('critical');
      scene.acknowledgeAll();
    },
    quiet: (scene) => scene.stay('critical', HOUR),
  },
  retired: {
    before: (scene) => scene.stay('critical'),
    quiet: (scene) => scene.stay('critical', HOUR, { retired: true }),
  },
  recovering: { before: (scene) => scene.stay('critical'), quiet: (scene) => scene.stay('recovering', HOUR) },
  dormant: { quiet: (scene) => scene.stay('critical', HOUR, { dormant: true }) },
  named: { quiet: (scene) => scene.stay('critical', HOUR, { standing: 'named' }) },
  gone: { quiet: (scene) => notice(scene, 'reader-gone') },
  markers: { quiet: (scene) => scene.stay('warning', HOUR, { doubt: 'markers' }) },
  'no-commit': { quiet: (scene) => scene.stay('warning', HOUR, { doubt: 'no-commit' }) },
  unguarded: { quiet: (scene) => notice(scene, 'reader-unguarded') },
  'for-information': { quiet: (scene) => notice(scene, 'hold-step') },
  'not-urgent': { quiet: (scene) => scene.stay('warning', HOUR) },
  'past-loss': {
    quiet: (scene) =>
      scene.poll([scene.subscription('lost')], { losses: [scene.loss({ certainty: 'possible' })] }),
  },
  'no-channel': {
    before: (scene) => Object.assign(scene.policy, { channels: [] }),
    quiet: (scene) => scene.stay('critical', HOUR),
  },
};

describe('an alert that stays off the pager says why', () => {
  test.each(Object.keys(QUIET_REASONS) as QuietReason[])('%s', (quietReason) => {
    const scene = new Scene({ pollIntervalMs: MINUTE });
    const { before, quiet } = STAGINGS[quietReason];
    before?.(scene);
    const pages = scene.incidentKeys('firing');
    quiet(scene);
    expect([...scene.saved.values()]).toMatchObject([{ quietReason }]);
    expect(scene.incidentKeys('firing')).toEqual(pages);
  });

  test('and one that pages gives no reason', () => {
    const scene = new Scene();
    scene.stay('critical');
    expect(scene.open).toMatchObject([{ pages: true, quietReason: null }]);
  });
});

test('readers that a page has named do not page when the forecast has forgotten that', () => {
  const scene = new Scene();
  const poll = (standing: 'idle' | 'named') =>
    scene.poll(['billing', 'audit'].map((group) => scene.subscription('critical', { group, standing })));
  expect(poll('idle')).toEqual(['chat firing', 'pager firing']);
  expect(scene.repeat(10 * MINUTE, () => poll('named'))).toEqual([]);
  expect(scene.repeat(10 * MINUTE, () => poll('idle'))).toEqual([]);
});

test('a silenced idle reader names nobody, so the next one pages', () => {
  const scene = new Scene();
  scene.silence(DAY);
  scene.poll(
    ['billing', 'audit'].map((group) => scene.subscription('critical', { group, standing: 'idle' })),
  );
  expect(scene.sent.filter(({ channel }) => channel === 'pager')).toMatchObject([
    { alerts: [{ group: 'audit' }] },
  ]);
});

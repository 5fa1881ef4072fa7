import { expect, test } from 'vitest';
import { Scene } from '../testing/scene';

const routes = [{ channels: ['chat', 'pager'], match: { group: 'nobody' }, severities: null, kinds: null }];

test.each([
  { fallbackChannels: null, sent: ['chat firing'] },
  { fallbackChannels: [], sent: [] },
])(
  'a possible loss that no route takes is told without a page: $fallbackChannels',
  ({ fallbackChannels, sent }) => {
    const scene = new Scene({ routes, fallbackChannels });
    const losses = [scene.loss({ certainty: 'possible' })];
    expect(scene.poll([scene.subscription('ok')], { losses })).toEqual(sent);
  },
);

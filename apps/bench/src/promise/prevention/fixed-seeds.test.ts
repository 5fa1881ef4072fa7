import { MINUTE } from '@tideline/core';
import { expect, test } from 'vitest';
import { playPrevention } from './report';

/** In 96 a topic beside the held one is in a lull. */
const SEEDS = [...Array.from({ length: 10 }, (_, index) => index + 1), 96];

test(
  'advice and holds keep their promises, with every mishap in play',
  async () => {
    const { breaches, counts } = await playPrevention(SEEDS, 1);
    expect(breaches).toEqual([]);
    expect(counts.filter(([, times]) => times === 0)).toEqual([]);
  },
  10 * MINUTE,
);

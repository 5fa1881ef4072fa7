import type { ApiSegmentMap } from '@tideline/api';
import { expect, test } from 'vitest';
import { LABEL_PX, layOutLog } from './layout';

const START = 2n ** 60n;

function log(segments: number, commitFromStart: bigint): ApiSegmentMap {
  const spans = Array.from({ length: segments }, (_, index) => ({
    from: String(START + BigInt(index) * 100n),
    to: String(START + BigInt(index + 1) * 100n),
    segments: 1,
    sizeBytes: null,
    expiresAt: null,
    active: index === segments - 1,
  }));
  return { partition: 0, committed: String(START + commitFromStart), source: 'disk', spans };
}

test('the commit divides its own segment, at offsets beyond 2^53 too', () => {
  const { blocks, commitAt, lost } = layOutLog(log(4, 125n), 1000);
  expect(blocks.map((block) => block.readShare)).toEqual([1, 0.25, 0, 0]);
  expect(blocks.map((block) => block.nextToLose)).toEqual([false, true, false, false]);
  expect(commitAt).toBeCloseTo(blocks[1]!.left + blocks[1]!.width / 4);
  expect(lost).toBe(0n);
});

test('a commit below the log start stands in the deleted part', () => {
  const { blocks, commitAt, lost, deletedWidth } = layOutLog(log(4, -30n), 1000);
  expect(lost).toBe(30n);
  expect(commitAt).toBeLessThan(deletedWidth);
  expect(blocks[0]!.nextToLose).toBe(true);
});

test('without a commit, the oldest segment goes first and what was lost is still shown', () => {
  const { blocks, lost } = layOutLog({ ...log(3, 0n), committed: null }, 1000, { lost: '7' });
  expect(blocks.map((block) => block.nextToLose)).toEqual([true, false, false]);
  expect(lost).toBe(7n);
});

test('a group that has caught up has nothing to lose', () => {
  const { blocks, commitAt } = layOutLog(log(4, 400n), 1000);
  expect(blocks.some((block) => block.nextToLose)).toBe(false);
  expect(commitAt).toBe(1000);
});

test('a long log fits a phone, with the next loss labelled and no labels overlapping', () => {
  const { blocks } = layOutLog(log(60, 2050n), 320);
  expect(blocks.at(-1)!.left + blocks.at(-1)!.width).toBeCloseTo(320);
  expect(blocks[20]!.labelled).toBe(true);
  const lefts = blocks.filter((block) => block.labelled).map((block) => block.left);
  expect(lefts.slice(1).every((left, index) => left - lefts[index]! >= LABEL_PX)).toBe(true);
});

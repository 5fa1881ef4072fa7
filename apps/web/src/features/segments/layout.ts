import type { ApiSegmentMap } from '@tideline/api';

export type Span = ApiSegmentMap['spans'][number];

/** Set for a partition without a commit, whose loss no offset in the map shows. */
export type NoCommit = { lost: string | null } | null;

export interface Block {
  span: Span;
  left: number;
  width: number;
  /** How much of it lies before the commit, from 0 to 1. */
  readShare: number;
  /** Holds the first record that is unread and still there, so its deletion is the next loss. */
  nextToLose: boolean;
  /** Has room for its expiry beneath it. */
  labelled: boolean;
}

export interface LogLayout {
  /** The stub at the left that stands for what is already deleted. */
  deletedWidth: number;
  blocks: Block[];
  /** Unread offsets that are gone. */
  lost: bigint;
  commitAt: number | null;
}

const LEAST_BLOCK_PX = 5;
const LEAST_KEY_BLOCK_PX = 56;
export const LABEL_PX = 62;

function readShare(span: Span, commit: bigint | null): number {
  const [from, to] = [BigInt(span.from), BigInt(span.to)];
  if (commit === null || commit < from) return 0;
  return commit >= to ? 1 : Number(commit - from) / Number(to - from);
}

/** Widths follow the number of offsets, on top of a least width that keeps every segment in sight. */
function blockWidths(spans: readonly Span[], keyIndex: number, room: number): number[] {
  const least = spans.map((span, index) =>
    index === keyIndex || span.active ? LEAST_KEY_BLOCK_PX : LEAST_BLOCK_PX,
  );
  const weights = spans.map((span) => Math.max(1, Number(BigInt(span.to) - BigInt(span.from))));
  const sum = (amounts: number[]): number => amounts.reduce((total, amount) => total + amount, 0);
  const squeeze = Math.min(1, room / sum(least));
  const perWeight = (room - sum(least) * squeeze) / sum(weights);
  return weights.map((weight, index) => (least[index] ?? 0) * squeeze + weight * perWeight);
}

/** The next loss is labelled first, then the active segment, then whichever others fit between. */
function chooseLabels(blocks: Block[], totalWidth: number): void {
  const rank = (block: Block): number => (block.nextToLose ? 0 : block.span.active ? 1 : 2);
  const taken: number[] = [];
  for (const block of blocks.toSorted((a, b) => rank(a) - rank(b))) {
    const fits = rank(block) < 2 || block.left + LABEL_PX <= totalWidth;
    block.labelled = fits && taken.every((left) => Math.abs(left - block.left) >= LABEL_PX);
    if (block.labelled) taken.push(block.left);
  }
}

/** With `noCommit`, the whole log is unread. */
export function layOutLog(
  { spans, committed }: ApiSegmentMap,
  totalWidth: number,
  noCommit: NoCommit = null,
): LogLayout {
  const commit = committed === null ? null : BigInt(committed);
  const start = BigInt(spans[0]?.from ?? 0);
  const lost = commit !== null && commit < start ? start - commit : BigInt(noCommit?.lost ?? 0);
  let deletedWidth = start > 0n ? Math.min(64, totalWidth * 0.07) : 0;
  if (lost > 0n) deletedWidth = Math.min(150, totalWidth * 0.24);

  const unreadFrom = commit ?? (noCommit ? start : null);
  const keyIndex = unreadFrom === null ? -1 : spans.findIndex((span) => unreadFrom < BigInt(span.to));
  const widths = blockWidths(spans, keyIndex, totalWidth - deletedWidth);
  let left = deletedWidth;
  const blocks = spans.map((span, index): Block => {
    const width = widths[index] ?? 0;
    left += width;
    return {
      span,
      left: left - width,
      width,
      readShare: readShare(span, commit),
      nextToLose: index === keyIndex,
      labelled: false,
    };
  });
  chooseLabels(blocks, totalWidth);

  const key = blocks[keyIndex];
  const inLog = key ? key.left + key.width * key.readShare : totalWidth;
  return { deletedWidth, blocks, lost, commitAt: commit === null ? null : lost > 0n ? 0 : inLog };
}

export const CAUSE_KINDS = [
  'no-members',
  'stuck-partition',
  'unassigned-partition',
  'hot-partition',
  'task-failed',
  'rebalancing',
  'open-transaction',
  'write-burst',
  'too-slow',
  'stalled',
] as const;
export type CauseKind = (typeof CAUSE_KINDS)[number];

/** Why a reader is behind. It holds only what was seen. */
export interface Cause {
  kind: CauseKind;
  /** One sentence. */
  summary: string;
  nextStep: string;
  /** Those that it singles out; none where it concerns the whole reader. */
  partitions: number[];
}

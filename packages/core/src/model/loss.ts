import type { Standing } from './subscription';

export const LOSS_CAUSES = [
  'retention.ms',
  'retention.bytes',
  /** The log start moved although no limit was reached: DeleteRecords, or a new leader. */
  'records-deleted',
  'topic-deleted',
  /** After a loss the commit jumped over records that were still there. */
  'skipped-by-reset',
  'unknown',
] as const;
export type LossCause = (typeof LOSS_CAUSES)[number];

/** `possible`: a live consumer may have read past its commit, or the gap may hold only transaction markers. */
export type LossCertainty = 'certain' | 'possible';

/** One subscription's loss, from the first deleted offset until its commits are inside the log again. */
export interface LossIncident {
  /** Safe in a URL, and the same whichever agent finds the loss. */
  id: string;
  cluster: string;
  group: string;
  topic: string;
  topicId: string;
  openedAt: number;
  /** When it last grew. */
  updatedAt: number;
  closedAt: number | null;
  /** The data was gone before Tideline first saw the subscription. */
  atFirstSight: boolean;
  /** `certain` if any range is. */
  certainty: LossCertainty;
  /** Only single offsets, for a reader that always stays one short of the end: listed, and nobody is notified. */
  markersOnly: boolean;
  ranges: LossRange[];
  /** Every partition's commit when the incident opened. */
  commitsBefore: { partition: number; offset: bigint }[];
}

export interface LossRange {
  partition: number;
  from: bigint;
  /** Exclusive. */
  to: bigint;
  cause: LossCause;
  certainty: LossCertainty;
  detectedAt: number;
  /** The span of the lost records' timestamps, where it is known. */
  recordsFrom: number | null;
  recordsTo: number | null;
}

/** An incident as a poll reports it. */
export interface ReportedLoss extends LossIncident {
  /** Set when the subscription went with its topic, so that the assessment no longer has it to look up. */
  lastKnown?: { standing: Standing; retired: boolean };
}

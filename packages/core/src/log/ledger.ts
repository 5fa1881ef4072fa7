import { clamp, interpolate } from '../math/numbers';
import {
  type Column,
  cell,
  interpolateFrom,
  lastCell,
  lastRowAtMost,
  type Rows,
  removeRows,
  rowCount,
  setCell,
} from '../math/rows';

/**
 * How many bytes had been written when the log ended at each position. Offsets times a mean record size
 * would be unsafe, because record sizes change.
 */
export interface Ledger {
  points: Rows;
  /** Before this position the ledger knows only the mean record size. */
  measuredFrom: number;
}

const POSITION: Column = { width: 3, offset: 0 };
const BYTES: Column = { width: 3, offset: 1 };
/** How far thinning may have understated the bytes that follow a position just before the point. */
const SLACK: Column = { width: 3, offset: 2 };

export function openLedger(start: number, end: number, sizeBytes: number): Ledger {
  const ledger: Ledger = { points: [start, -sizeBytes, 0], measuredFrom: end };
  appendToLedger(ledger, end, 0, Infinity);
  return ledger;
}

export function ledgerEnd({ points }: Ledger): number {
  return lastCell(points, POSITION);
}

export function ledgerTotal({ points }: Ledger): number {
  return lastCell(points, BYTES);
}

/** The mean size of the newest records; 0 before any was seen. */
export function recentRecordBytes({ points }: Ledger): number {
  const last = rowCount(points, POSITION) - 1;
  const first = Math.max(0, last - 2);
  const records = cell(points, POSITION, last) - cell(points, POSITION, first);
  return records > 0 ? (cell(points, BYTES, last) - cell(points, BYTES, first)) / records : 0;
}

function bytesBefore(ledger: Ledger, position: number): number {
  const { points } = ledger;
  const row = lastRowAtMost(points, POSITION, position);
  if (row < 0) return cell(points, BYTES, 0);
  if (row < rowCount(points, POSITION) - 1) return interpolateFrom(points, POSITION, BYTES, row, position);
  const beyond = position - cell(points, POSITION, row);
  return cell(points, BYTES, row) + (beyond > 0 ? beyond * recentRecordBytes(ledger) : 0);
}

export function bytesBetween(ledger: Ledger, from: number, to: number): number {
  return from === to ? 0 : bytesBefore(ledger, to) - bytesBefore(ledger, from);
}

/** What to add to a count of bytes that begins at this position, to be on the safe side. */
export function slackAt({ points }: Ledger, position: number): number {
  return cell(points, SLACK, lastRowAtMost(points, POSITION, position) + 1) || 0;
}

/** The position that lies this many bytes after another; Infinity beyond the ledger. */
export function positionAfter(ledger: Ledger, from: number, distanceBytes: number): number {
  const { points } = ledger;
  const wanted = bytesBefore(ledger, from) + distanceBytes;
  const row = lastRowAtMost(points, BYTES, wanted);
  return row >= rowCount(points, BYTES) - 1
    ? Infinity
    : interpolateFrom(points, BYTES, POSITION, row, wanted);
}

/** A full ledger is thinned to make room. */
export function appendToLedger(
  ledger: Ledger,
  position: number,
  totalBytes: number,
  maxPoints: number,
): void {
  const { points } = ledger;
  if (position <= ledgerEnd(ledger)) {
    setCell(points, BYTES, rowCount(points, BYTES) - 1, totalBytes);
    return;
  }
  while (rowCount(points, POSITION) >= maxPoints) dropLeastTellingPoint(points);
  points.push(position, totalBytes, 0);
}

/** Keeps one point at the log's start, so that the next deletion can be measured. */
export function trimLedger(ledger: Ledger, start: number): void {
  const { points } = ledger;
  const anchor = clamp(start, cell(points, POSITION, 0), ledgerEnd(ledger));
  const anchorBytes = bytesBefore(ledger, anchor);
  removeRows(points, POSITION, 0, lastRowAtMost(points, POSITION, anchor));
  setCell(points, POSITION, 0, anchor);
  setCell(points, BYTES, 0, anchorBytes);
  setCell(points, SLACK, 0, 0);
}

/** Spares the newest points, which give the recent record size. */
function dropLeastTellingPoint(points: Rows): void {
  let victim = 1;
  let leastCost = Infinity;
  let slack = 0;
  for (let row = 1; row < rowCount(points, POSITION) - 2; row++) {
    const straight = interpolate(
      cell(points, POSITION, row),
      cell(points, POSITION, row - 1),
      cell(points, BYTES, row - 1),
      cell(points, POSITION, row + 1),
      cell(points, BYTES, row + 1),
    );
    const bend = straight - cell(points, BYTES, row);
    const inherited = Math.max(cell(points, SLACK, row), cell(points, SLACK, row + 1));
    // Errors add up over merges, so a span that has already absorbed some is merged again last.
    const cost = Math.abs(bend) + inherited;
    if (cost >= leastCost) continue;
    victim = row;
    leastCost = cost;
    slack = inherited + Math.ceil(Math.max(0, bend));
  }
  removeRows(points, POSITION, victim, 1);
  setCell(points, SLACK, victim, slack);
}

import { type Column, cell, type Rows, removeRows, rowCount, setCell } from '../math/rows';
import type { ForecastSettings } from '../model/settings';
import { SECOND } from '../text/duration';
import { type CounterHistory, recordCount, riseOver } from './counter-history';

/** The history of a partition's bytes written, at the three time scales that the forecast needs. */
export interface WriteRates {
  recent: CounterHistory;
  sustained: CounterHistory;
  /** The busiest sustained rate in each slice of the peak memory, oldest first. */
  peaks: Rows;
}

const SLICE_START: Column = { width: 2, offset: 0 };
const BYTES_PER_SECOND: Column = { width: 2, offset: 1 };
const PEAK_SLICES = 8;

export function emptyWriteRates(): WriteRates {
  return { recent: [], sustained: [], peaks: [] };
}

export function recordWrites(
  rates: WriteRates,
  at: number,
  totalBytes: number,
  { recentRateMs, peakSpanMs, peakMemoryMs }: ForecastSettings,
): void {
  recordCount(rates.recent, at, totalBytes, recentRateMs);
  recordCount(rates.sustained, at, totalBytes, peakSpanMs);

  // Divided by the whole span even while the history is shorter: a minute's burst is not a busy hour.
  const sustained = Math.ceil((riseOver(rates.sustained, peakSpanMs) * SECOND) / peakSpanMs);
  const { peaks } = rates;
  const last = rowCount(peaks, SLICE_START) - 1;
  if (Math.abs(at - cell(peaks, SLICE_START, last)) < peakMemoryMs / PEAK_SLICES) {
    setCell(peaks, BYTES_PER_SECOND, last, Math.max(cell(peaks, BYTES_PER_SECOND, last), sustained));
    return;
  }
  while (cell(peaks, SLICE_START, 1) <= at - peakMemoryMs || rowCount(peaks, SLICE_START) > PEAK_SLICES) {
    removeRows(peaks, SLICE_START, 0, 1);
  }
  peaks.push(at, sustained);
}

export function busiestBytesPerSecond({ peaks }: WriteRates): number {
  let busiest = 0;
  for (let row = 0; row < rowCount(peaks, BYTES_PER_SECOND); row++) {
    busiest = Math.max(busiest, cell(peaks, BYTES_PER_SECOND, row));
  }
  return busiest;
}

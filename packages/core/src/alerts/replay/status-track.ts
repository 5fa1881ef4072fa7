import type { ForecastSettings, Rule } from '../../model/settings';
import type { Activity, Debt, Status } from '../../model/subscription';
import { judge, quietAlarm } from '../../reader/alarm';
import { isStalled } from '../../reader/debt';
import { linesFor } from '../../reader/lines';
import { LAG_AGE_RELEASE } from '../kinds/lag-age';

/** What history keeps of a subscription in one poll. */
export interface PastSample {
  at: number;
  status: Status | null;
  activity: Activity | null;
  lag: number | null;
  headroomMs: number | null;
  bareHeadroomMs: number | null;
  retentionUsed: number | null;
  windowMs: number | null;
  lagAgeMs: number | null;
  waitMs: number | null;
  patienceMs: number | null;
}

export interface StatusChange {
  at: number;
  status: Status;
  headroomMs: number | null;
  criticalMs: number | null;
  debt: Debt | null;
}

function debtOf({ waitMs, patienceMs, lagAgeMs }: PastSample): Debt | null {
  return waitMs === null ? null : { waitMs, patienceMs: patienceMs ?? 0, ageMs: lagAgeMs ?? 0 };
}

/** By a tenth of the time left. A slow reader's deadline moves on with it, and a stale one would break silences. */
function hasDeadlineMoved(last: StatusChange | undefined, { at, headroomMs }: PastSample): boolean {
  if (last?.status !== 'warning' && last?.status !== 'critical') return false;
  if (last.headroomMs === null || headroomMs === null) return false;
  return Math.abs(at + headroomMs - (last.at + last.headroomMs)) > headroomMs / 10;
}

/** Judges a subscription's stored figures again under another rule, and keeps only where a verdict or a deadline changes. */
export class StatusTrack {
  readonly changes: StatusChange[] = [];
  private readonly alarm = quietAlarm();
  /** The samples of the last pace window, oldest first. */
  private readonly recent: PastSample[] = [];

  constructor(
    readonly rule: Rule,
    private readonly settings: ForecastSettings,
  ) {}

  add(sample: PastSample): void {
    const { at, headroomMs, windowMs } = sample;
    const status = this.statusOf(sample);
    const debt = debtOf(sample);
    const last = this.changes.at(-1);
    const isSame =
      status === (last?.status ?? 'ok') && this.linesPassed(debt) === this.linesPassed(last?.debt ?? null);
    if (isSame && !hasDeadlineMoved(last, sample)) return;
    this.changes.push({
      at,
      status,
      headroomMs,
      debt,
      criticalMs: linesFor(this.rule, windowMs ?? Infinity).criticalMs,
    });
  }

  private linesPassed(debt: Debt | null): string {
    const [ageMs, maxMs] = [debt?.ageMs ?? 0, this.rule.maxLagAgeMs ?? Infinity];
    return [
      debt !== null && isStalled(debt, this.rule),
      ageMs > maxMs,
      ageMs > LAG_AGE_RELEASE * maxMs,
    ].join();
  }

  private statusOf(sample: PastSample): Status {
    const { at, status, lag, headroomMs, bareHeadroomMs, retentionUsed, windowMs } = sample;
    if (status === null || status === 'unknown' || status === 'lost') return status ?? 'unknown';
    if (status === 'ok' && lag !== null && lag > 0 && lag <= this.settings.markerTolerance) return 'ok';
    const input = {
      now: at,
      windowMs: windowMs ?? Infinity,
      hasLag: lag !== 0,
      ...linesFor(this.rule, windowMs ?? Infinity),
      headroomMs: headroomMs ?? Infinity,
      bareHeadroomMs: bareHeadroomMs ?? headroomMs ?? Infinity,
      retentionUsed: retentionUsed ?? 0,
      gaining: this.isGaining(sample),
      settling: false,
    };
    return judge(this.alarm, input, this.settings).status;
  }

  /** History says so only under the lines of its own time; above them it has to be inferred. */
  private isGaining(sample: PastSample): boolean {
    this.recent.push(sample);
    while ((this.recent[1]?.at ?? Infinity) <= sample.at - this.settings.paceWindowMs) this.recent.shift();
    if (sample.status !== 'ok') return sample.status === 'recovering';
    return (
      sample.activity === 'keeping-up' && (sample.retentionUsed ?? 0) < (this.recent[0]?.retentionUsed ?? 0)
    );
  }
}

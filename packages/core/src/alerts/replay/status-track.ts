import type { ForecastSettings, Rule } from '../../model/settings';
import type { Activity, Status } from '../../model/subscription';
import { judge, quietAlarm } from '../../reader/alarm';
import { linesFor } from '../../reader/lines';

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
}

export interface StatusChange {
  at: number;
  status: Status;
  headroomMs: number | null;
  criticalMs: number | null;
}

/** Judges a subscription's stored figures again under another rule, and keeps only where its status changes. */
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
    if (status === (this.changes.at(-1)?.status ?? 'ok')) return;
    this.changes.push({
      at,
      status,
      headroomMs,
      criticalMs: linesFor(this.rule, windowMs ?? Infinity).criticalMs,
    });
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

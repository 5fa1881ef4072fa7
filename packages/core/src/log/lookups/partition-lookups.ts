import { clamp } from '../../math/numbers';
import type { TimestampAnswer, TimestampQuery } from '../../model/source';
import { DAY, MINUTE, SECOND, WEEK } from '../../text/duration';
import { lastStepMs } from '../counter-history';
import { positionOf } from '../partition-log';
import type { PartitionView } from '../partition-view';
import { nextRollLookup } from '../segments/estimate';
import { layoutOf } from '../segments/layout';
import { segmentIndexAt } from '../segments/segment';
import { addPoint, latestTimestamp, thinTimeline } from '../timeline';
import { type Bracket, emptyBracket, nextLookupTimestamp, tighten, uncertaintyMs } from './bracket';

/** A lagging commit whose timestamp is wanted. */
export interface SearchTarget {
  position: number;
  bracket: Bracket;
  /** Its deadline is being given for the first time since Tideline started. */
  fresh: boolean;
  /** A bound that leaves less headroom than this would change its status. */
  alarmingHeadroomMs: number;
}

export interface Lookup {
  owner: PartitionLookups;
  purpose: 'oldest' | 'newest' | 'roll' | 'search';
  timestamp: TimestampQuery['timestamp'];
  /** A verdict depends on it, so it is sent even when the poll's budget is spent. */
  required: boolean;
  /** Roughly the share of some time left that the answer could correct. */
  urgency: number;
}

const MAX_TIMELINE_POINTS = 12;
/** A deadline is good enough for a verdict within this share of the window. */
const REQUIRED_PRECISION = 0.01;
const ROLL_URGENCY = 1e-4;
const CLOCK_TOLERANCE_MS = 5 * SECOND;

/** Decides what to ask about one partition in each round, and files the answers in its log. */
export class PartitionLookups {
  private segmentEnds: number[] | null = null;
  private largestIsUnsupported = false;
  private answered = false;

  constructor(
    readonly view: PartitionView,
    private readonly targets: readonly SearchTarget[],
  ) {
    for (const { bracket, position } of targets) tighten(bracket, view.log, position);
  }

  /** Without `withMinor`, it spares the search for rolls and segment ends, which is most of its work. */
  next(round: number, withMinor: boolean): Lookup | null {
    const { view } = this;
    if (view.isEmpty || view.lookupError) return null;
    const survey = this.nextSurvey();
    if (survey?.required) return survey;

    let best = survey;
    for (const target of this.targets) best = moreUrgent(best, this.nextSearch(target, round));
    // A search could take every round, and leave the segments to be walked from an old start. Where timestamps
    // do not follow the clock, it also needs the newest one as its upper bound.
    const surveyFirst = survey && (survey.purpose === 'oldest' || !view.log.followsClock);
    if (surveyFirst && best)
      best = this.lookup(survey.purpose, survey.timestamp, best.required, best.urgency);
    if (best && (best.required || best.urgency > ROLL_URGENCY)) return best;
    if (!withMinor) return null;
    const rollsAt = nextRollLookup(view);
    if (rollsAt !== null) return this.lookup('roll', rollsAt, false, ROLL_URGENCY);
    return best ?? this.nextSegmentEndSearch(round);
  }

  learn({ purpose, timestamp: asked }: Lookup, answer: TimestampAnswer): void {
    const { log, now } = this.view;
    if (answer.kind === 'error' || (answer.kind === 'unsupported' && asked !== 'largest')) {
      this.view.lookupError =
        answer.kind === 'error' ? answer.reason : 'the broker cannot search by timestamp';
      return;
    }
    if (answer.kind === 'unsupported') {
      this.largestIsUnsupported = true;
      return;
    }

    const timestamp = answer.kind === 'found' ? answer.timestamp : null;
    if (answer.kind === 'found') {
      // Compaction can leave the first record beyond the start; it is still the next to be read from there.
      const position = purpose === 'oldest' ? log.start : positionOf(log, answer.offset);
      const ceiling = asked === 'largest' ? answer.timestamp + 1 : asked;
      const point = { position, timestamp: answer.timestamp, ceiling };
      addPoint(log.timeline, point);
      if (purpose === 'roll') addPoint(log.rolls, point);
      if (asked === 'largest') log.ceiling = { position: log.end, timestamp: ceiling };
    } else if (asked !== 'largest' && purpose !== 'oldest') {
      log.ceiling = { position: log.end, timestamp: asked };
    }

    if (purpose === 'oldest') log.oldest = { at: now, edge: log.start, timestamp };
    if (purpose === 'newest') log.newest = { at: now, edge: log.end, timestamp };
    for (const target of this.targets) tighten(target.bracket, log, target.position);
    this.answered = true;
  }

  /** The groups' brackets keep what thinning takes from the shared points. */
  finish(): void {
    if (!this.answered) return;
    this.compareWithClock();
    thinTimeline(this.view.log.timeline, MAX_TIMELINE_POINTS, this.segmentEnds ?? []);
  }

  private compareWithClock(): void {
    const { log, now } = this.view;
    const previousPollAt = now - lastStepMs(log.ends);
    const newestAt = latestTimestamp(log.timeline);
    if (log.grewAt !== now || log.newest?.at !== now) return;
    if (Number.isNaN(previousPollAt) || newestAt === -Infinity) return;
    const recent = newestAt > previousPollAt - CLOCK_TOLERANCE_MS && newestAt < now + MINUTE;
    // Without an answer about the newest record, an old timestamp may only mean that no lookup came near it.
    if (recent || log.newest.timestamp !== null) log.followsClock = recent;
  }

  private nextSurvey(): Lookup | null {
    const { log, now } = this.view;
    // An answer without a timestamp is asked for again in each poll: the broker can give it falsely.
    const { oldest, newest } = log;
    if (oldest?.edge !== log.start || (oldest.timestamp === null && oldest.at !== now)) {
      const required = !oldest || this.targets.some(({ bracket }) => bracket.below === null);
      return this.lookup('oldest', 0, required, (now - (oldest?.at ?? now)) / DAY);
    }
    if (newest?.edge === log.end) return null;
    // Before Kafka 3.0 the newest timestamp cannot be asked for, but one in the future can.
    const timestamp = this.largestIsUnsupported ? now + MINUTE : 'largest';
    return this.lookup('newest', timestamp, !newest, (now - (newest?.at ?? now)) / WEEK);
  }

  private nextSearch(target: SearchTarget, round: number): Lookup | null {
    const { log, now, timeLimitMs } = this.view;
    const { bracket, position } = target;
    if (!bracket.below) return null;
    const doubtMs = uncertaintyMs(bracket, log, position);
    const ageMs = now - bracket.below.timestamp;
    // Without a time limit only the lag age depends on the answer.
    const scaleMs = timeLimitMs === Infinity ? Math.max(ageMs, MINUTE) : timeLimitMs;
    const fineMs = clamp(Math.min(ageMs / 20, scaleMs / 1000), 50, 5 * SECOND);
    if (doubtMs <= fineMs) return null;

    const headroomMs = timeLimitMs - ageMs;
    const coarseMs = scaleMs * REQUIRED_PRECISION;
    const required = doubtMs > coarseMs && (target.fresh || headroomMs < target.alarmingHeadroomMs);
    const toleranceMs = required && target.fresh ? Math.max(coarseMs, fineMs) : fineMs;
    const timestamp = nextLookupTimestamp(bracket, log, { position, toleranceMs }, round);
    return this.lookup(
      'search',
      timestamp,
      required,
      doubtMs / clamp(headroomMs, Math.min(coarseMs, WEEK) + 1, WEEK),
    );
  }

  /** The last timestamp of a commit's segment sets the expected time, unless the disk or the survey has given it. */
  private nextSegmentEndSearch(round: number): Lookup | null {
    const { log, now, timeLimitMs } = this.view;
    if (timeLimitMs === Infinity) return null;
    this.segmentEnds ??= this.findSegmentEnds();
    for (const position of this.segmentEnds) {
      const bracket = emptyBracket();
      tighten(bracket, log, position);
      if (!bracket.below) continue;
      const leftMs = Math.max(bracket.below.timestamp + timeLimitMs - now, SECOND);
      const toleranceMs = Math.max(leftMs / 200, 100);
      if (uncertaintyMs(bracket, log, position) <= toleranceMs) continue;
      const timestamp = nextLookupTimestamp(bracket, log, { position, toleranceMs }, round);
      return this.lookup('search', timestamp, false, (ROLL_URGENCY * timeLimitMs) / (leftMs + timeLimitMs));
    }
    return null;
  }

  private findSegmentEnds(): number[] {
    const { log } = this.view;
    const layout = this.targets.length > 0 ? layoutOf(this.view, this.view.newestPoint) : null;
    if (layout?.source === 'disk') return [];
    const ends = this.targets.map(({ position }) => layout?.segments[segmentIndexAt(layout, position)]?.to);
    const closed = [...new Set(ends)].flatMap((to) => (to === undefined || to >= log.end ? [] : [to - 1]));
    const newestIsUnknown = log.newest?.timestamp === null && !log.followsClock;
    return newestIsUnknown ? [log.end - 1, ...closed] : closed;
  }

  private lookup(
    purpose: Lookup['purpose'],
    timestamp: TimestampQuery['timestamp'],
    required: boolean,
    urgency: number,
  ): Lookup {
    return { owner: this, purpose, timestamp, required, urgency };
  }
}

export function byUrgency(a: Lookup, b: Lookup): number {
  if (a.required !== b.required) return a.required ? -1 : 1;
  return a.urgency > b.urgency ? -1 : Number(a.urgency < b.urgency);
}

function moreUrgent(a: Lookup | null, b: Lookup | null): Lookup | null {
  if (!a || !b) return a ?? b;
  return byUrgency(a, b) <= 0 ? a : b;
}

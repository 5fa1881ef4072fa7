import type { Doubt, SubscriptionPartitionAssessment } from '../model/subscription';
import { judge, type Verdict } from './alarm';
import type { CursorInput } from './assess-cursor';
import { isWaitingForCommit } from './cursor';
import { doubtsMarkers, isUsualGap, MAY_BE_MARKERS } from './markers';
import { LAST_CALL_POLLS, type Outlook } from './outlook';

/** A partition's status, leaving loss aside. It moves the cursor's alarm on. */
export function verdictFor(
  input: CursorInput,
  result: SubscriptionPartitionAssessment,
  outlook: Outlook,
): Verdict & { doubt?: Doubt } {
  const { view, cursor, lines, once, end, intervalMs, markerTolerance } = input;
  const hasLag = (result.lag ?? 0n) > 0n;
  const headroomMs = result.headroomMs ?? Infinity;
  if (hasLag && cursor.markersEnd === end && isUsualGap(cursor, cursor.commit, end, markerTolerance)) {
    cursor.alarm.held = null;
    return { status: 'ok', reason: headroomMs <= lines.warningMs ? MAY_BE_MARKERS : null };
  }

  const doubt = hasLag && cursor.alarm.held !== 'critical' ? doubtOf(input) : null;
  // On a short window the critical line could otherwise be crossed, and the data gone, between two polls.
  const lastCallMs = once ? 0 : Math.min(lines.warningMs, LAST_CALL_POLLS * intervalMs);
  const verdict = judge(
    cursor.alarm,
    {
      now: view.now,
      warningMs: lines.warningMs,
      criticalMs: Math.max(lines.criticalMs, lastCallMs),
      windowMs: view.windowMs,
      headroomMs,
      bareHeadroomMs: result.bareHeadroomMs ?? Infinity,
      hasLag,
      retentionUsed: result.retentionUsed ?? 0,
      gaining: outlook.gaining,
      settling: outlook.settling && !once,
    },
    view.settings,
  );
  if (!doubt || (verdict.status !== 'critical' && verdict.status !== 'warning')) return verdict;
  cursor.alarm.held = 'warning';
  return { status: 'warning', reason: doubt === 'markers' ? MAY_BE_MARKERS : null, doubt };
}

function doubtOf(input: CursorInput): Doubt | null {
  const { cursor, start, markerTolerance } = input;
  if (isWaitingForCommit(cursor)) return 'no-commit';
  const { commit, markersEnd } = cursor;
  // The deadline has then been worked out for the records that follow, which are in no doubt.
  const skipped =
    markersEnd === null || markersEnd <= start || isUsualGap(cursor, commit, markersEnd, markerTolerance);
  return !skipped && doubtsMarkers(input) ? 'markers' : null;
}

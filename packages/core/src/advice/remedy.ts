import { limitValue } from '../log/limits';
import { mostKnown } from '../math/aggregate';
import type { Remedy, SettingChange, SubscriptionInContext } from '../model/advice';
import type { LimitSettings } from '../model/raise';
import { WARNING_RELEASE } from '../reader/alarm';
import { formatDuration, SECOND } from '../text/duration';
import {
  formatSetting,
  raisedLimits,
  settingOf,
  settingsOf,
  valuesToSet,
  withSetting,
} from '../topic/limit-settings';
import { alterCommand, repositoryLines, toolingNotes } from './commands';
import { costPerBroker, type Limits, limitsOf, volumeCosts } from './disk-cost';
import { roundUpBytes, roundUpMs } from './rounding';

/** The raise that moves the earliest loss out by `buysMs`. Null where there is no deadline to move. */
export function remedyFor(context: SubscriptionInContext, buysMs: number): Remedy | null {
  const { subscription } = context;
  if (subscription.headroomMs === null) return null;
  const horizonMs = subscription.headroomMs + buysMs;
  const remedy = raiseTo(context, limitsToLast(context, horizonMs), { buysMs, horizonMs });
  const { risk, rule } = subscription;
  if (remedy && (risk === 'warning' || risk === 'critical') && rule.warningMs !== null) {
    const clearsAtMs = WARNING_RELEASE * rule.warningMs;
    const missingMs = clearsAtMs - (subscription.bareHeadroomMs ?? 0);
    if (missingMs > buysMs) {
      remedy.notes.push(
        `A warning stays until the group catches up. To clear it too, buy at least ${formatDuration(roundUpMs(missingMs))}.`,
      );
    }
  }
  return remedy;
}

/** The least limits under which a group that reads nothing more keeps its records for that long, at the peak write rate. */
export function limitsToLast(
  { topic, subscription }: Omit<SubscriptionInContext, 'cluster'>,
  horizonMs: number,
): Limits {
  const sizeBytes = mostKnown(subscription.partitions, ({ partition, unreadBytes }) => {
    const peakBytesPerSecond = topic.partitions[partition]?.peakBytesPerSecond ?? 0;
    return unreadBytes === null ? null : unreadBytes + (peakBytesPerSecond * horizonMs) / SECOND;
  });
  // One byte more than is unread, because the broker deletes when the newer segments hold exactly the limit.
  return {
    timeMs: (subscription.lagAgeMs ?? 0) + horizonMs,
    sizeBytes: sizeBytes === null ? 0 : sizeBytes + 1,
  };
}

/** The limits that a topic would have after a remedy. */
export function limitsAfter(present: Limits, changes: readonly SettingChange[]): Limits {
  const raised = (setting: SettingChange['setting']): number | undefined =>
    changes.find((change) => change.setting === setting)?.to;
  return {
    timeMs: raised('retention.ms') ?? present.timeMs,
    sizeBytes: raised('retention.bytes') ?? present.sizeBytes,
  };
}

/** Raises each limit that is under what is needed. `horizonMs` is how long the raise will have to stand. */
export function raiseTo(
  context: SubscriptionInContext,
  needed: Limits,
  { buysMs, horizonMs }: { buysMs: number; horizonMs: number },
): Remedy | null {
  const { cluster, topic } = context;
  const present = limitsOf(topic);
  const changes: SettingChange[] = [];
  if (needed.timeMs > present.timeMs) {
    changes.push({ setting: 'retention.ms', from: present.timeMs, to: roundUpMs(needed.timeMs) });
  }
  if (needed.sizeBytes > present.sizeBytes) {
    changes.push({ setting: 'retention.bytes', from: present.sizeBytes, to: roundUpBytes(needed.sizeBytes) });
  }
  if (changes.length === 0 || !topic.config) return null;

  const costs = volumeCosts(topic, limitsAfter(present, changes), horizonMs, cluster.sampledAt);
  const before = settingsOf(topic.config);
  const raised = changes.reduce((settings, { setting, to }) => withSetting(settings, setting, to), before);
  const original = topic.raisedFrom ?? before;
  return {
    buysMs,
    changes,
    command: alterCommand(cluster.tooling, topic.topic, valuesToSet(before, raised)),
    repositoryLines: repositoryLines(cluster.tooling, topic.topic, changes),
    diskCost: costs && costPerBroker(cluster, costs),
    undo: {
      command: alterCommand(cluster.tooling, topic.topic, valuesToSet(raised, original)),
      safeWhen: whenUndoIsSafe(original, raised),
    },
    notes: notesFor(context),
  };
}

function whenUndoIsSafe(original: LimitSettings, raised: LimitSettings): string {
  const conditions = raisedLimits(original, raised).map((limit) => {
    const half = formatSetting(limit, limitValue(settingOf(original, limit)) / 2);
    return `less than ${half} behind${limit === 'retention.bytes' ? ' in each partition' : ''}`;
  });
  return `Undo it once every group on the topic is ${conditions.join(' and ')}. Any earlier, the undo itself can delete the backlog.`;
}

function notesFor({ cluster, topic, subscription }: SubscriptionInContext): string[] {
  const reverts = topic.findings
    .filter(({ kind }) => kind === 'raise-reverted')
    .map(({ message }) => message);
  const notes = [...reverts, ...toolingNotes(cluster.tooling, topic.topic)];
  if (subscription.status === 'lost')
    notes.push('This saves what is left. Deleted records do not come back.');
  if (!subscription.sizeLimitChecked)
    notes.push('The size limit could not be checked, and may need raising too.');
  if (subscription.sizeLimitObserved) notes.push('The size limit is judged by the deletions that were seen.');
  if (topic.config?.tiered) notes.push('The topic is tiered, so the extra data goes to remote storage.');
  if (subscription.estimated) notes.push('The unread bytes or the write rate are estimated.');
  return notes;
}

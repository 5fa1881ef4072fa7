import type { ClusterAssessment } from '../../model/assessment';
import { formatDuration } from '../../text/duration';
import type { Blindness, TrackedAlert } from '../alert';
import { type Active, NO_DETAILS, type Observation } from '../observation';
import { decidePaging } from '../paging';
import type { AlertSettings } from '../settings';
import type { Kind } from './kind';

const BLIND_KEY = 'blind';
/** Bounds the saved state when a broker takes thousands of partitions with it. */
const PARTS_TRACKED = 200;

export const blind: Kind = {
  label: 'Tideline blind',
  about: 'cluster',
  observe: ({ assessment, open, policy }) => [
    observeBlindness(assessment, open.get(BLIND_KEY), policy.settings),
  ],
  subject: ({ resolution }) => (resolution ? 'Tideline sees the cluster again' : 'Tideline is blind'),
  recovery: 'Tideline can read the cluster again.',
};

function observeBlindness(
  assessment: ClusterAssessment,
  open: TrackedAlert | undefined,
  settings: AlertSettings,
): Observation | null {
  const before = open?.blindness ?? { failedPolls: 0, partsSince: [] };
  const { cluster, error, sampledAt: now } = assessment;
  const active = (blindness: Blindness, critical: boolean, mayFire: boolean, summary: string): Active => ({
    key: BLIND_KEY,
    commits: null,
    state: 'active',
    subject: { cluster, group: null, topic: null, volume: null },
    paging: decidePaging({ kind: 'blind', urgent: critical }),
    severity: critical ? 'critical' : 'warning',
    mayFire: () => mayFire,
    blindness,
    details: { ...NO_DETAILS, summary },
  });

  if (error !== null) {
    const failedPolls = before.failedPolls + 1;
    const mayFire = failedPolls >= settings.blindPolls;
    const summary = `Tideline cannot read cluster ${cluster}, so nothing guards its consumers: ${error}`;
    const critical = mayFire || open?.state !== 'firing' || open.severity === 'critical';
    // Losing sight of everything is news, whatever part had been out of sight before.
    const worse = failedPolls === settings.blindPolls ? 'page' : undefined;
    return { ...active({ ...before, failedPolls }, critical, mayFire, summary), worse };
  }

  const parts = unseenParts(assessment);
  // Each part has a clock of its own: a rolling restart can hide some broker or other for an hour on end.
  const since = new Map(before.partsSince);
  const partsSince = [...parts.keys()]
    .map((part): [string, number] => [part, Math.min(since.get(part) ?? now, now)])
    .sort((a, b) => a[1] - b[1])
    .filter(([part], index) => index < PARTS_TRACKED || part.startsWith('broker '));
  const [oldest] = partsSince;
  if (!oldest)
    return open ? { key: BLIND_KEY, commits: null, state: 'cleared', resolution: 'recovered' } : null;

  const overdue = partsSince.filter(([, at]) => now - at >= settings.blindPartMs);
  const counted = (overdue.length > 0 ? overdue : partsSince).flatMap(([part]) => parts.get(part) ?? []);
  const { subscriptions } = assessment;
  const seesNone =
    subscriptions.length > 0 &&
    subscriptions.every(({ status }) => status === 'unknown') &&
    !counted.every((part) => part.answered);
  const mayWorsen = overdue.length > 0 || open?.state !== 'firing' || open.severity === 'critical';
  const critical = mayWorsen && (seesNone || counted.some((part) => part.pages));
  const causes = [...new Set(counted.map((part) => part.cause))];
  const more = causes.length > 2 ? ` (and ${causes.length - 2} more)` : '';
  const summary = `Tideline has not seen part of cluster ${cluster} for ${formatDuration(now - oldest[1])}: ${causes.slice(0, 2).join('; ')}${more}`;
  // What a dead broker serves goes with it, so only another broker is then news.
  const brokerIsDown = assessment.brokers.some((broker) => broker.error !== null);
  const grew = overdue.some(
    ([part, at]) =>
      (open?.updatedAt ?? now) - at < settings.blindPartMs &&
      parts.get(part)?.pages &&
      (!brokerIsDown || part.startsWith('broker ')),
  );
  return {
    ...active({ failedPolls: 0, partsSince }, critical, overdue.length > 0, summary),
    worse: grew ? 'page' : undefined,
  };
}

interface Part {
  cause: string;
  /** A missing ACL or an odd commit is work for the morning, not a page. */
  pages: boolean;
  /** The cluster gave all that was asked for, and it still makes no verdict. */
  answered?: boolean;
}

function unseenParts({
  brokers,
  problems,
  topics,
  groups,
  subscriptions,
}: ClusterAssessment): Map<string, Part> {
  const parts = new Map<string, Part>();
  for (const { id, error } of brokers) {
    if (error !== null) parts.set(`broker ${id}`, { cause: `broker ${id}: ${error}`, pages: true });
  }
  const brokersDown = parts.size > 0;
  for (const { kind, input, source, message } of problems) {
    if (input === 'readers') {
      parts.set(`${kind} source ${source}`, {
        cause: message,
        pages: kind === 'unreachable',
        answered: kind === 'refused',
      });
      continue;
    }
    // While a broker is down, what it serves is down with it and runs on the broker's clock.
    const counts = kind === 'forbidden' || (kind === 'unreachable' && !brokersDown && input !== 'segments');
    if (counts) parts.set(`${kind} ${input}`, { cause: message, pages: kind !== 'forbidden' });
  }
  const isForbidden = (input: 'topics' | 'groups'): boolean => parts.has(`forbidden ${input}`);
  const configsWithheld = problems.some(
    ({ kind, input }) => kind === 'coverage-gap' && input === 'topic-config',
  );
  for (const { topic, error, partitions } of topics) {
    if (error !== null && !(configsWithheld && partitions.some((partition) => partition.error === null))) {
      parts.set(`topic ${topic}`, { cause: `topic ${topic}: ${error}`, pages: !isForbidden('topics') });
      continue;
    }
    for (const { partition, error: cause } of partitions) {
      if (cause === null) continue;
      parts.set(`partition ${topic} ${partition}`, {
        cause: `${topic}-${partition}: ${cause}`,
        pages: true,
      });
    }
  }
  for (const { group, source, error } of groups) {
    if (error === null || source !== null) continue;
    parts.set(`group ${group}`, { cause: `group ${group}: ${error}`, pages: !isForbidden('groups') });
  }
  // Everything answered, and still there is no verdict: no timestamps, a commit beyond the end, withheld settings.
  const explained = [...parts.values()].some((part) => part.pages);
  for (const { group, topic, status, reason, retired, headroomMs } of explained ? [] : subscriptions) {
    // One with a deadline is only being given time to show its pace.
    if (status !== 'unknown' || headroomMs !== null || retired) continue;
    if (parts.has(`group ${group}`) || parts.has(`topic ${topic}`)) continue;
    parts.set(`subscription ${topic} ${group}`, {
      cause: `${group} on ${topic}: ${reason}`,
      pages: false,
      answered: true,
    });
  }
  return parts;
}

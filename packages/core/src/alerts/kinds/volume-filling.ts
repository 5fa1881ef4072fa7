import { safeRetentionCut } from '../../advice/retention-cut';
import type { RetentionCut } from '../../model/advice';
import type { ClusterAssessment, VolumeAssessment } from '../../model/assessment';
import { formatBytes } from '../../text/bytes';
import { formatDeadline } from '../../text/deadline';
import { HOUR } from '../../text/duration';
import { shortName } from '../../text/printable';
import type { Severity, TrackedAlert } from '../alert';
import { cameMuchCloser, hasWaited, NO_DETAILS, type Observation } from '../observation';
import { decidePaging } from '../paging';
import type { AlertPolicy, AlertSettings } from '../settings';
import type { AlertPoll, Kind } from './kind';

/** An open alert must clear its line by these margins, so that a volume at the line does not flap. */
const HOLD_FACTOR = 1.2;
const HOLD_USED = 0.02;
const TOPICS_NAMED = 3;

export const volumeFilling: Kind = {
  label: 'Volume filling',
  about: 'cluster',
  observe: observeVolumes,
  subject: ({ volume }) => `${shortName(volume?.path ?? '')} on broker ${volume?.broker}`,
  outlook: (deadline) => (deadline ? `will be full by ${deadline}` : 'is nearly full'),
  deadlineLabel: 'Full',
  recovery: 'The volume is no longer about to fill.',
};

function observeVolumes({ assessment, open, policy }: AlertPoll): Observation[] {
  const observations = assessment.volumes.flatMap(
    (volume) => observeVolume(assessment, volume, open.get(volumeKey(volume)), policy) ?? [],
  );
  for (const alert of open.values()) {
    if (alert.volume && hasLeft(alert, assessment)) {
      observations.push({ key: alert.key, commits: null, state: 'cleared', resolution: 'gone' });
    }
  }
  return observations;
}

function volumeKey({ broker, path }: VolumeAssessment): string {
  return `volume ${broker} ${path}`;
}

/** A broker that is down looks like one that was removed, so that takes a person's acknowledgement. */
function hasLeft(alert: TrackedAlert, { volumes }: ClusterAssessment): boolean {
  const siblings = volumes.filter(({ broker }) => broker === alert.volume?.broker);
  if (siblings.some((volume) => volumeKey(volume) === alert.key)) return false;
  return siblings.length > 0 || alert.acknowledgement !== null;
}

function observeVolume(
  assessment: ClusterAssessment,
  volume: VolumeAssessment,
  open: TrackedAlert | undefined,
  policy: AlertPolicy,
): Observation | null {
  const { broker, path, totalBytes, freeBytes, timeToFullMs } = volume;
  if (!totalBytes || freeBytes === null) return null;
  const used = 1 - freeBytes / totalBytes;
  const observed = { key: volumeKey(volume), commits: null };
  const severity = severityOf(timeToFullMs, used, open?.severity, policy.settings);
  if (severity === null) {
    const forecastMissing = volume.outlook === 'unknown' && open?.deadlineAt !== null;
    return open && !forecastMissing ? { ...observed, state: 'cleared', resolution: 'recovered' } : null;
  }
  const now = assessment.sampledAt;
  const urgent =
    (timeToFullMs ?? Infinity) <= policy.settings.volumeCriticalMs ||
    (severity === 'critical' && open?.exemption === null);
  const deadlineAt = timeToFullMs === null ? null : Math.round(now + timeToFullMs);
  const untilCriticalMs = (timeToFullMs ?? 0) - policy.settings.volumeCriticalMs;
  return {
    ...observed,
    state: 'active',
    subject: { cluster: assessment.cluster, group: null, topic: null, volume: { broker, path } },
    paging: decidePaging({ kind: 'volume-filling', urgent }),
    severity,
    worse: open && cameMuchCloser(open, deadlineAt, now, policy) ? 'page' : undefined,
    mayFire: (activeAt) =>
      severity === 'critical' ||
      hasWaited(now - activeAt, policy.settings.pendingMs, untilCriticalMs, policy),
    details: {
      ...NO_DETAILS,
      summary: describe(volume, used, freeBytes, now),
      deadlineAt,
      cuts: safeCuts(assessment, volume),
    },
  };
}

function severityOf(
  timeToFullMs: number | null,
  used: number,
  before: Severity | undefined,
  settings: AlertSettings,
): Severity | null {
  const leftMs = timeToFullMs ?? Infinity;
  const wasCritical = before === 'critical';
  if (used >= settings.volumeCriticalUsed - (wasCritical ? HOLD_USED : 0)) return 'critical';
  if (leftMs <= settings.volumeCriticalMs * (wasCritical ? HOLD_FACTOR : 1)) return 'critical';
  return leftMs <= settings.volumeWarningMs * (before ? HOLD_FACTOR : 1) ? 'warning' : null;
}

function describe(volume: VolumeAssessment, used: number, freeBytes: number, now: number): string {
  const state = `${volume.path} on broker ${volume.broker} is ${Math.floor(used * 100)}% used, with ${formatBytes(freeBytes)} free`;
  const { timeToFullMs: leftMs } = volume;
  const outlook =
    leftMs === null ? '' : `, and will be full ${formatDeadline(Math.round(now + leftMs), leftMs)}`;
  const topics = volume.topics.slice(0, TOPICS_NAMED).map(({ topic, sizeBytes, growthBytesPerSecond }) => {
    const perHour = ((growthBytesPerSecond ?? 0) * HOUR) / 1000;
    return `${topic} (${formatBytes(sizeBytes)}${perHour >= 1 ? `, +${formatBytes(perHour)} an hour` : ''})`;
  });
  return `${state}${outlook}.${topics.length > 0 ? ` Behind it: ${topics.join(', ')}.` : ''}`;
}

function safeCuts(cluster: ClusterAssessment, volume: VolumeAssessment): RetentionCut[] {
  return volume.topics
    .flatMap(({ topic: name }) => {
      const topic = cluster.topics.find((candidate) => candidate.topic === name);
      const subscriptions = cluster.subscriptions.filter((subscription) => subscription.topic === name);
      return (topic && safeRetentionCut({ cluster, topic, subscriptions })) ?? [];
    })
    .slice(0, TOPICS_NAMED);
}

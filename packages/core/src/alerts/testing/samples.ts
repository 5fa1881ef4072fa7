import type { Remedy } from '../../model/advice';
import { DAY, HOUR, MINUTE } from '../../text/duration';
import { type TrackedAlert, withoutTracking } from '../alert';
import { newAlert, usualEnding } from '../life-cycle';
import { alertLink, notificationLink } from '../message/link';
import { titleOf } from '../message/title';
import type { Notification, NotificationReason } from '../notification';
import { NO_DETAILS } from '../observation';

export const SAMPLE_TIME = Date.UTC(2026, 2, 2, 3, 12);
const PUBLIC_URL = 'https://tideline.example';

const REMEDY: Remedy = {
  buysMs: DAY,
  changes: [{ setting: 'retention.ms', from: 6 * HOUR, to: 30 * HOUR }],
  command: 'kafka-configs --alter --topic orders --add-config retention.ms=108000000',
  repositoryLines: null,
  diskCost: [{ broker: 1, extraBytes: 3 * 2 ** 30, freeBytes: 100 * 2 ** 30, fits: true }],
  undo: {
    command: 'kafka-configs --alter --topic orders --add-config retention.ms=21600000',
    safeWhen: 'caught up',
  },
  notes: [],
};

/** A critical alert for a stopped group, for the tests of whatever stores or sends alerts. */
export function sampleAlert(changes: Partial<TrackedAlert> = {}): TrackedAlert {
  const group = changes.group ?? 'billing';
  const pending = newAlert(
    'alert-1',
    {
      key: `data orders ${group}`,
      commits: null,
      state: 'active',
      subject: { cluster: 'prod', group, topic: 'orders', volume: null },
      paging: { kind: 'retention-risk', exemption: null, callsRoll: false },
      severity: 'critical',
      mayFire: () => true,
      details: {
        ...NO_DETAILS,
        summary: `Group ${group} has stopped, and can lose 8,000 records of orders in 42m.`,
        deadlineAt: SAMPLE_TIME + 42 * MINUTE,
        limit: 'retention.ms',
        activity: 'stopped',
        lag: '8000',
        remedy: REMEDY,
        labels: { team: 'payments' },
        runbookUrl: 'https://wiki.example/kafka?a=1&b=2',
      },
    },
    SAMPLE_TIME,
  );
  return {
    ...pending,
    state: 'firing',
    firedAt: SAMPLE_TIME,
    revision: 1,
    pageRevision: 1,
    pages: true,
    ending: changes.resolution ? usualEnding(changes.kind ?? pending.kind, changes.resolution) : null,
    ...changes,
  };
}

export function sampleNotification(
  alerts: readonly TrackedAlert[] = [sampleAlert()],
  changes: Partial<Notification> = {},
): Notification {
  const reason: NotificationReason = changes.reason ?? 'firing';
  return {
    id: 'message-1',
    channel: 'ops',
    cluster: 'prod',
    reason,
    createdAt: SAMPLE_TIME,
    title: titleOf(reason, alerts),
    link: notificationLink({ publicUrl: PUBLIC_URL }, alerts, SAMPLE_TIME),
    alerts: alerts.map((alert) => ({
      ...withoutTracking(alert),
      link: alertLink(PUBLIC_URL, alert, SAMPLE_TIME),
      previous: null,
    })),
    alertIds: alerts.map(({ id }) => id),
    incidentKey: null,
    ...changes,
  };
}

import { MINUTE } from '../../text/duration';
import { compareAlerts, type Notice, type PagerIncident, type TrackedAlert, withoutTracking } from '../alert';
import { CHANNEL_TRAITS, type ChannelSummary, type ChannelTraits } from '../channel';
import { isNotice } from '../kinds';
import { alertLink, notificationLink } from '../message/link';
import { titleOf } from '../message/title';
import type { Notification, NotificationReason, NotifiedAlert } from '../notification';
import { hasWaited } from '../observation';
import { quietByDecision } from '../paging';
import type { AlertPolicy } from '../settings';
import type { Router } from './routing';

export interface PlanContext {
  cluster: string;
  now: number;
  policy: AlertPolicy;
  newId(): string;
}

/** These keep a message under common body limits. */
const ALERTS_FOR_PROGRAMS = 300;
const ALERTS_BESIDE_A_ROLL = 100;
const ALERTS_FOR_PEOPLE = 30;
const RESEND_REFUSED_MS = 5 * MINUTE;

export function isRecoveringRisk({ kind, recovering }: TrackedAlert): boolean {
  return recovering && kind === 'retention-risk';
}

/** What one channel has been told, and the notifications that one poll adds for it. */
export class ChannelPlan {
  readonly notifications: Notification[] = [];

  constructor(
    readonly channel: ChannelSummary,
    private readonly router: Router,
    readonly context: PlanContext,
    private readonly isRouted: (alert: TrackedAlert) => boolean,
  ) {}

  get traits(): ChannelTraits {
    return CHANNEL_TRAITS[this.channel.type];
  }

  noticeOf(alert: TrackedAlert): Notice | undefined {
    return alert.notices.find(({ channel }) => channel === this.channel.name);
  }

  /** Firing, routed here, and neither silenced nor acknowledged. */
  wants(alert: TrackedAlert): boolean {
    const isLoud = alert.state === 'firing' && quietByDecision(alert) === null;
    return isLoud && this.isRouted(alert);
  }

  isNews(alert: TrackedAlert): boolean {
    const notice = this.noticeOf(alert);
    if (!notice) return true;
    if (this.channel.pager && alert.pages) return notice.revision < alert.pageRevision;
    return notice.revision !== alert.revision;
  }

  /** Only a warning waits for others to share its message. */
  cannotWait(alert: TrackedAlert): boolean {
    const { now, policy } = this.context;
    const timeLeftMs = alert.deadlineAt === null ? null : alert.deadlineAt - now;
    return (
      alert.severity !== 'warning' ||
      alert.pages ||
      isNotice(alert) ||
      hasWaited(now - alert.worsenedAt, policy.settings.groupWaitMs, timeLeftMs, policy)
    );
  }

  wasRefused(alert: TrackedAlert): boolean {
    return this.router.stateOf(alert, this.channel.name) === 'refused';
  }

  /** For an alert that a channel hears of once, without reminders. */
  isUntold(alert: TrackedAlert): boolean {
    return !this.noticeOf(alert) || (this.wasRefused(alert) && this.needsReminder(alert));
  }

  needsReminder(alert: TrackedAlert): boolean {
    const { now, policy } = this.context;
    const notice = this.noticeOf(alert);
    if (!notice || isRecoveringRisk(alert)) return false;
    // Either way round, in case the clock was set back.
    const waitedMs = Math.abs(now - notice.at);
    if (waitedMs >= policy.settings.repeatMs) return true;
    const timeLeftMs = alert.pages && alert.deadlineAt !== null ? alert.deadlineAt - now : null;
    return this.wasRefused(alert) && hasWaited(waitedMs, RESEND_REFUSED_MS, timeLeftMs, policy);
  }

  /** Queues a message about these alerts, if there are any, and records that the channel was told. */
  send(reason: NotificationReason, alerts: readonly TrackedAlert[], incidentKey: string | null = null): void {
    const sorted = alerts.toSorted(compareAlerts);
    const forPrograms = this.traits.readBy === 'programs';
    const most = alerts.some(({ idleReaders }) => idleReaders.length > 0)
      ? ALERTS_BESIDE_A_ROLL
      : ALERTS_FOR_PROGRAMS;
    const size = forPrograms ? most : sorted.length;
    for (let first = 0; first < sorted.length; first += size) {
      const part = sorted.slice(first, first + size);
      const { cluster, now, policy, newId } = this.context;
      this.notifications.push({
        id: newId(),
        channel: this.channel.name,
        cluster,
        reason,
        createdAt: now,
        title: titleOf(reason, part),
        link: notificationLink(policy, part, now),
        alerts: part
          .filter((alert, index) => forPrograms || index < ALERTS_FOR_PEOPLE || alert.idleReaders.length > 0)
          .map((alert) => this.notified(alert)),
        alertIds: part.map(({ id }) => id),
        incidentKey,
      });
    }
    if (reason !== 'resolved') for (const alert of alerts) this.record(alert);
  }

  /** Records that the channel knows the alert as it is now, within one more incident if that is given. */
  record(alert: TrackedAlert, incident?: PagerIncident): void {
    const before = this.noticeOf(alert);
    const { revision, kind, severity, pages } = alert;
    const notice: Notice = {
      channel: this.channel.name,
      at: this.context.now,
      revision,
      kind,
      severity,
      pages,
      acknowledged: alert.acknowledgement !== null,
      incidents: [...(before?.incidents ?? []), ...(incident ? [incident] : [])],
    };
    alert.notices = [...alert.notices.filter((other) => other !== before), notice];
  }

  private notified(alert: TrackedAlert): NotifiedAlert {
    const notice = this.noticeOf(alert);
    return {
      ...withoutTracking(alert),
      link: alertLink(this.context.policy.publicUrl, alert, this.context.now),
      previous: notice ? { kind: notice.kind, severity: notice.severity, pages: notice.pages } : null,
    };
  }
}

import type { ClusterAssessment, TopicAssessment } from '../../model/assessment';
import type { LossIncident } from '../../model/loss';
import type { Exposure, Status, SubscriptionAssessment } from '../../model/subscription';
import { DAY, HOUR, MINUTE, SECOND } from '../../text/duration';
import type { Acknowledgement, TimelineEntry, TrackedAlert } from '../alert';
import { evaluateAlerts } from '../evaluate';
import type { Notification, UndeliveredPage } from '../notification';
import { type AlertPolicy, DEFAULT_ALERT_SETTINGS } from '../settings';
import type { Silence } from '../silence';
import { SAMPLE_TIME } from './samples';

const HEADROOM_MS: Partial<Record<Status, number>> = {
  ok: 7 * DAY,
  warning: 2 * DAY,
  recovering: DAY,
  critical: HOUR,
};

function exposure(status: Status, headroomMs: number | null, now: number): Exposure {
  return {
    status,
    reason: status === 'unknown' ? 'the coordinator did not answer' : null,
    activity: status === 'ok' ? 'caught-up' : 'stopped',
    lag: 8000n,
    lost: 0n,
    lagAgeMs: DAY,
    unreadBytes: null,
    retentionUsed: 0.8,
    windowMs: 7 * DAY,
    headroomMs,
    bareHeadroomMs: headroomMs,
    limit: 'retention.ms',
    earliestLossAt: headroomMs === null ? null : now + headroomMs,
    expectedLossAt: null,
    estimated: false,
    timeToLossMs: headroomMs,
    timeToCatchUpMs: null,
    readRecordsPerSecond: 0,
    writeRecordsPerSecond: 10,
    neededRecordsPerSecond: null,
  };
}

function topicNamed(topic: string): TopicAssessment {
  const limits = {
    retentionMs: 7 * DAY,
    retentionBytes: 'unlimited',
    inherited: [] as never[],
    segmentBytes: 2 ** 30,
    segmentMs: DAY,
  } as const;
  return {
    topic,
    topicId: topic,
    internal: false,
    error: null,
    config: { ...limits, deletes: true, compacts: false, tiered: false, source: 'broker' },
    sizeBytes: null,
    diskBytes: null,
    segments: null,
    segmentsSource: null,
    writeBytesPerSecond: null,
    writeRecordsPerSecond: 10,
    oldestRecordAgeMs: null,
    heldMs: null,
    sizeWindowMs: null,
    cutDoubt: null,
    readers: 1,
    findings: [],
    raisedFrom: null,
    hold: null,
    partitions: [],
  };
}

/** For tests of what a long `unknown` does to the other kinds of alert. */
export const SLOW_TO_CALL_BLIND = { settings: { ...DEFAULT_ALERT_SETTINGS, blindPartMs: 7 * DAY } };

/** A cluster's alerts through a run of polls whose verdicts a test dictates. */
export class Scene {
  now = SAMPLE_TIME;
  open: TrackedAlert[] = [];
  readonly saved = new Map<string, TrackedAlert>();
  readonly timeline: TimelineEntry[] = [];
  readonly sent: Notification[] = [];
  readonly silences: Silence[] = [];
  undelivered: UndeliveredPage[] = [];
  readonly policy: AlertPolicy;
  private readonly acknowledgements: Acknowledgement[] = [];
  private ids = 0;

  constructor(policy: Partial<AlertPolicy> = {}) {
    this.policy = {
      settings: DEFAULT_ALERT_SETTINGS,
      channels: [
        { name: 'chat', type: 'slack', pager: false },
        { name: 'pager', type: 'pagerduty', pager: true },
      ],
      routes: [],
      fallbackChannels: null,
      pollIntervalMs: 30 * SECOND,
      remedyBuysMs: DAY,
      publicUrl: 'https://tideline.example',
      ...policy,
    };
  }

  subscription(status: Status, changes: Partial<SubscriptionAssessment> = {}): SubscriptionAssessment {
    const figures = exposure(status, changes.headroomMs ?? HEADROOM_MS[status] ?? null, this.now);
    const position = { partition: 0, committed: 1100n, start: 100n, end: 9100n };
    return {
      ...figures,
      group: 'billing',
      topic: 'orders',
      topicId: 'orders',
      readerType: 'consumer-group',
      staleSince: null,
      firstSeenAt: 0,
      lastProgressAt: 0,
      members: 0,
      standing: changes.dormant ? 'dormant' : 'alive',
      dormant: false,
      doubt: null,
      retired: false,
      risk: status === 'lost' ? 'ok' : status,
      labels: {},
      cause: null,
      debt: null,
      stalledSince: null,
      rule: {
        name: 'default',
        runbookUrl: null,
        pageDormant: false,
        stalledForMs: 15 * MINUTE,
        maxLagAgeMs: null,
        pageStalled: false,
        pageLagAge: false,
        warningMs: 3 * DAY,
        criticalMs: 6 * HOUR,
      },
      partitionsCovered: 1,
      sizeLimitChecked: true,
      sizeLimitObserved: false,
      commitExpiry: null,
      commitsGoneAt: null,
      worstLagAgeMs: figures.lagAgeMs,
      lossCertainty: null,
      lossId: status === 'lost' ? 'loss-1' : null,
      partitions: [
        {
          ...figures,
          ...position,
          owner: null,
          blockedByTransaction: false,
          mayBeMarkers: false,
          segmentMap: null,
        },
      ],
      ...changes,
    };
  }

  loss(changes: Partial<LossIncident> = {}, to = 2000n): LossIncident {
    const certainty = changes.certainty ?? 'certain';
    const found = {
      cause: 'retention.ms',
      certainty,
      detectedAt: this.now,
      recordsFrom: null,
      recordsTo: null,
    } as const;
    return {
      id: 'loss-1',
      cluster: 'prod',
      group: 'billing',
      topic: 'orders',
      topicId: 'orders',
      openedAt: this.now,
      updatedAt: this.now,
      closedAt: null,
      atFirstSight: false,
      certainty,
      markersOnly: false,
      ranges: [{ partition: 0, from: 1100n, to, ...found }],
      commitsBefore: [{ partition: 0, offset: 1100n }],
      ...changes,
    };
  }

  /** Gives what this poll sends, each as `channel reason`. */
  poll(subscriptions: SubscriptionAssessment[], changes: Partial<ClusterAssessment> = {}): string[] {
    const assessment: ClusterAssessment = {
      cluster: 'prod',
      clusterId: 'id',
      simulated: true,
      sampledAt: this.now,
      error: null,
      problems: [],
      brokers: [],
      volumes: [],
      tooling: {
        managedBy: 'kafka-configs',
        bootstrap: ['kafka.example:9092'],
        commandConfig: null,
        namespace: null,
        holdTopics: [],
      },
      readerHints: [],
      pricePerGiBMonth: null,
      topics: [...new Set(subscriptions.map(({ topic }) => topic))].map(topicNamed),
      groups: [],
      subscriptions,
      losses: [],
      events: [],
      limitChanges: [],
      notices: [],
      ...changes,
    };
    const { open, batch } = evaluateAlerts(assessment, {
      // As after a restart: all that counts must survive as JSON.
      open: JSON.parse(JSON.stringify(this.open)) as TrackedAlert[],
      decisions: { silences: this.silences, acknowledgements: this.acknowledgements },
      policy: this.policy,
      undelivered: this.undelivered,
      newId: () => `id-${++this.ids}`,
    });
    this.open = open;
    for (const alert of batch.alerts) this.saved.set(alert.id, alert);
    for (const id of batch.droppedAlertIds) this.saved.delete(id);
    this.timeline.push(...batch.timeline);
    this.sent.push(...batch.outbox.map(({ notification }) => notification));
    this.now += this.policy.pollIntervalMs;
    return batch.outbox.map(({ notification }) => `${notification.channel} ${notification.reason}`);
  }

  /** Polls for a while with one subscription in one status. */
  stay(status: Status, forMs = 1, changes: Partial<SubscriptionAssessment> = {}): string[] {
    return this.repeat(forMs, () => this.poll([this.subscription(status, changes)]));
  }

  repeat(forMs: number, poll: () => string[]): string[] {
    const sent: string[] = [];
    for (const end = this.now + forMs; this.now < end; ) sent.push(...poll());
    return sent;
  }

  acknowledgeAll(): void {
    for (const { id, revision } of this.open) {
      this.acknowledgements.push({ alertId: id, revision, author: 'on-call', note: '', at: this.now });
    }
  }

  silence(forMs: number, changes: Partial<Silence> = {}): void {
    this.silences.push({
      id: `silence-${this.silences.length}`,
      match: { group: 'bill*' },
      kind: null,
      plannedWork: false,
      author: 'on-call',
      reason: 'migration',
      startsAt: this.now,
      endsAt: this.now + forMs,
      createdAt: this.now,
      expiredAt: null,
      expiredBy: null,
      ...changes,
    });
  }

  incidentKeys(reason: Notification['reason']): (string | null)[] {
    return this.sent
      .filter((sent) => sent.channel === 'pager' && sent.reason === reason)
      .map((sent) => sent.incidentKey);
  }
}

import { afterSend } from '../advice/holds/reconcile';
import { prevent } from '../advice/prevent';
import {
  type Acknowledgement,
  type AlertPolicy,
  type AssessmentPolicy,
  type ClusterAssessment,
  type ClusterEvent,
  type ClusterSource,
  DEFAULT_ALERT_SETTINGS,
  DEFAULT_FORECAST_SETTINGS,
  defaultClusterSettings,
  emptyClusterMemory,
  evaluateAlerts,
  type ForecastSettings,
  type LossIncident,
  MINUTE,
  type Notification,
  noteNamedReaders,
  pollCluster,
  type Severity,
  type Silence,
  type SubscriptionAssessment,
  type SubscriptionInContext,
  type TopicAssessment,
  type TrackedAlert,
  type UndeliveredPage,
} from '../index';
import type { Hold, Raise } from '../model/raise';

export interface WatchOptions {
  intervalMs: number;
  forecast?: Partial<ForecastSettings>;
  policy?: Partial<Omit<AssessmentPolicy, 'forecast'>>;
  /** Without channels, which is the default, nothing is sent. */
  alerting?: Partial<AlertPolicy>;
}

/** An alert that began to fire, or got worse. */
export interface Firing {
  at: number;
  alertId: string;
  group: string | null;
  kind: string;
  severity: Severity;
}

/** Assesses a cluster and evaluates its alerts as the agent does, and keeps in memory what the agent stores. */
export class Watch {
  policy: AssessmentPolicy;
  readonly events: ClusterEvent[] = [];
  readonly firings: Firing[] = [];
  readonly incidents = new Map<string, LossIncident>();
  readonly sent: Notification[] = [];
  /** Ended ones too, oldest first. */
  readonly raises = new Map<string, Raise>();
  readonly holds = new Map<string, Hold>();
  readonly decisions: { silences: Silence[]; acknowledgements: Acknowledgement[] } = {
    silences: [],
    acknowledgements: [],
  };
  openAlerts: TrackedAlert[] = [];
  undelivered: UndeliveredPage[] = [];
  private memory = emptyClusterMemory();
  private latest: ClusterAssessment | null = null;
  private readonly revisions = new Map<string, number>();
  private nextId = 0;

  constructor(
    private readonly source: ClusterSource,
    readonly options: WatchOptions,
  ) {
    this.policy = {
      cluster: defaultClusterSettings('default', ['kafka:9092']),
      rules: [],
      retirements: [],
      intervalMs: options.intervalMs,
      once: false,
      ...options.policy,
      forecast: { ...DEFAULT_FORECAST_SETTINGS, ...options.forecast },
    };
  }

  async poll(): Promise<ClusterAssessment> {
    const clock = { now: Date.now, timeoutMs: MINUTE };
    const assessment = await this.prevent(await pollCluster(this.source, this.memory, this.policy, clock));
    this.latest = assessment;
    this.events.push(...assessment.events);
    for (const incident of assessment.losses) this.incidents.set(incident.id, incident);
    this.evaluateAlerts(assessment);
    return assessment;
  }

  /** Goes on with only what a checkpoint holds. */
  restart(): void {
    const { facts, topics } = structuredClone(this.memory);
    this.memory = { ...emptyClusterMemory(), facts, topics };
  }

  get assessment(): ClusterAssessment {
    if (!this.latest) throw new Error('Nothing has been polled yet');
    return this.latest;
  }

  subscription(group: string): SubscriptionAssessment {
    const found = this.assessment.subscriptions.find((subscription) => subscription.group === group);
    if (!found) throw new Error(`Group ${group} has no subscription`);
    return found;
  }

  topic(name: string): TopicAssessment {
    const found = this.assessment.topics.find(({ topic }) => topic === name);
    if (!found) throw new Error(`There is no topic ${name}`);
    return found;
  }

  context(group: string): SubscriptionInContext {
    const subscription = this.subscription(group);
    return { cluster: this.assessment, topic: this.topic(subscription.topic), subscription };
  }

  firingsOf(group: string): Firing[] {
    return this.firings.filter((firing) => firing.group === group);
  }

  lossesOf(group: string): LossIncident[] {
    return [...this.incidents.values()].filter((incident) => incident.group === group);
  }

  private async prevent(polled: ClusterAssessment): Promise<ClusterAssessment> {
    const { assessment, raises, holds, changes } = prevent(polled, {
      raises: [...this.raises.values()].filter(({ endedAt }) => endedAt === null),
      holds: [...this.holds.values()].filter(({ endedAt }) => endedAt === null),
      alerts: this.openAlerts,
      policy: this.policy,
      newId: () => String(this.nextId++),
    });
    const request = { clusterId: polled.clusterId, changes, timeoutMs: MINUTE, beforeSend: async () => {} };
    const failures = changes.length > 0 ? await this.source.changeLimits?.(request) : [];
    for (const raise of raises) this.raises.set(raise.id, raise);
    for (const hold of holds) {
      const failure = failures?.[changes.findIndex(({ holdId }) => holdId === hold.id)];
      this.holds.set(hold.id, failure === undefined ? hold : afterSend(hold, failure));
    }
    return assessment;
  }

  private evaluateAlerts(assessment: ClusterAssessment): void {
    const { open, batch, named } = evaluateAlerts(assessment, {
      open: this.openAlerts,
      decisions: this.decisions,
      policy: {
        settings: DEFAULT_ALERT_SETTINGS,
        channels: [],
        routes: [],
        fallbackChannels: null,
        pollIntervalMs: this.options.intervalMs,
        remedyBuysMs: this.policy.forecast.remedyBuysMs,
        publicUrl: null,
        ...this.options.alerting,
      },
      undelivered: this.undelivered,
      newId: () => String(this.nextId++),
    });
    this.openAlerts = open;
    this.sent.push(...batch.outbox.map(({ notification }) => notification));
    noteNamedReaders(this.memory, named);
    for (const { id, state, revision, group, kind, severity } of this.openAlerts) {
      if (state !== 'firing' || this.revisions.get(id) === revision) continue;
      this.revisions.set(id, revision);
      this.firings.push({ at: assessment.sampledAt, alertId: id, group, kind, severity });
    }
  }
}

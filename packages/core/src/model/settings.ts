import { DAY, HOUR, MINUTE } from '../text/duration';
import type { NameFilter } from '../text/pattern';
import type { Labels, Matcher } from './labels';
import type { HoldRules } from './raise';
import type { ReaderSettings } from './reader-settings';
import type { Unlimited } from './snapshot';
import type { Team } from './team';

export type ManagedBy = 'kafka-configs' | 'rpk' | 'strimzi' | 'terraform';

/** With the login that may alter topics. */
export type HoldSettings = HoldRules & Pick<ClusterSettings, 'commandConfig' | 'properties'>;

export interface ClusterSettings {
  name: string;
  /** `HOST:PORT` each. */
  brokers: string[];
  /** Path of a Java `client.properties` or a librdkafka file. */
  commandConfig: string | null;
  /** The same keys as that file, given in the config. They win over the file and may hold secrets. */
  properties: Record<string, string>;
  topics: NameFilter;
  groups: NameFilter;
  /** Asked for by name in every poll, for a service that lists only the groups that are running. */
  namedGroups: string[];
  maxGroups: number;
  readers: ReaderSettings[];
  logDirs: string[];
  probes: { broker: number; url: string; token: string }[];
  jmxExporters: { broker: number; url: string }[];
  /** Used where the broker withholds a topic's settings; the first match wins. */
  assumedRetention: { topic: string; retentionMs: number | Unlimited; retentionBytes: number | Unlimited }[];
  managedBy: ManagedBy;
  /** The Kubernetes namespace of the `KafkaTopic` resources, for Strimzi. */
  namespace: string | null;
  /** Of disk, in any currency. */
  pricePerGiBMonth: number | null;
  /** Null keeps Tideline read-only. */
  holds: HoldSettings | null;
}

export function defaultClusterSettings(name: string, brokers: string[]): ClusterSettings {
  return {
    name,
    brokers,
    commandConfig: null,
    properties: {},
    topics: { include: [], exclude: [] },
    groups: { include: [], exclude: ['console-consumer-*'] },
    namedGroups: [],
    maxGroups: 20_000,
    readers: [],
    logDirs: [],
    probes: [],
    jmxExporters: [],
    assumedRetention: [],
    managedBy: 'kafka-configs',
    namespace: null,
    pricePerGiBMonth: null,
    holds: null,
  };
}

/** A headroom threshold: the smaller of a duration and a share of the window. At least one is set. */
export interface Line {
  durationMs: number | null;
  share: number | null;
}

/** What a rule asks of a reader that is far from any deadline. */
export interface ProgressRule {
  /** Null turns `reader-stalled` off, as it does `lag-age` below. */
  stalledForMs: number | null;
  maxLagAgeMs: number | null;
  pageStalled: boolean;
  pageLagAge: boolean;
}

export const DEFAULT_STALLED_FOR_MS = 15 * MINUTE;

/** The first rule that matches a subscription applies to it. Its labels come from all that match. */
export interface Rule extends ProgressRule {
  name: string;
  match: Matcher;
  warning: Line;
  critical: Line;
  labels: Labels;
  runbookUrl: string | null;
  /** Lets a dormant subscription reach a pager. */
  pageDormant: boolean;
}

export const DEFAULT_RULE: Rule = {
  name: 'default',
  match: {},
  warning: { durationMs: 3 * DAY, share: 0.5 },
  critical: { durationMs: 6 * HOUR, share: 0.2 },
  labels: {},
  runbookUrl: null,
  pageDormant: false,
  stalledForMs: DEFAULT_STALLED_FOR_MS,
  maxLagAgeMs: null,
  pageStalled: false,
  pageLagAge: false,
};

export interface ForecastSettings {
  /** Pace compares the latest commit with one this much older. */
  paceWindowMs: number;
  /** A lagging group is stalled after twice its last gap between commits, kept within these two. */
  stallMinMs: number;
  stallMaxMs: number;
  /** How long a new or rewound group may take to show its pace. */
  settleMs: number;
  /** The span of the recent write rate. */
  recentRateMs: number;
  /** The earliest loss by size allows for the busiest span of this length within `peakMemoryMs`. */
  peakSpanMs: number;
  peakMemoryMs: number;
  /** How far back dips under the warning line count as routine. */
  routineMemoryMs: number;
  /** A subscription without commits, or a deleted topic, leaves the current state after this long. */
  forgetAfterMs: number;
  /** The time that a remedy buys. */
  remedyBuysMs: number;
  /** A reader that always stays this many offsets short of the end is behind transaction markers. 0: there are none. */
  markerTolerance: number;
  /** Timestamp lookups in a warm poll. */
  probeBudget: number;
}

export const DEFAULT_FORECAST_SETTINGS: ForecastSettings = {
  paceWindowMs: 10 * MINUTE,
  stallMinMs: 5 * MINUTE,
  stallMaxMs: 30 * MINUTE,
  settleMs: 5 * MINUTE,
  recentRateMs: 5 * MINUTE,
  peakSpanMs: HOUR,
  peakMemoryMs: 8 * DAY,
  routineMemoryMs: 30 * DAY,
  forgetAfterMs: 30 * DAY,
  remedyBuysMs: DAY,
  markerTolerance: 1,
  probeBudget: 1000,
};

/** A person's word that subscriptions were abandoned on purpose. One returns if its commit moves later. */
export interface Retirement {
  id: string;
  match: Matcher;
  author: string;
  reason: string;
  createdAt: number;
}

/** Everything beside the snapshot that decides an assessment. It may change from poll to poll. */
export interface AssessmentPolicy {
  cluster: ClusterSettings;
  forecast: ForecastSettings;
  /** `DEFAULT_RULE` applies where none matches. */
  rules: readonly Rule[];
  teams?: readonly Team[];
  retirements: readonly Retirement[];
  /** The planned time between polls. */
  intervalMs: number;
  /** True for a single reading, which cannot wait for a group to show its pace. */
  once: boolean;
}

export interface HistorySettings {
  /** Every poll's values. */
  detailMs: number;
  hourlyMs: number;
  dailyMs: number;
  /** Past this size the oldest history goes early, the finest first. Null for no cap. */
  maxBytes: number | null;
}

export const DEFAULT_HISTORY_SETTINGS: HistorySettings = {
  detailMs: 30 * DAY,
  hourlyMs: 90 * DAY,
  dailyMs: 730 * DAY,
  maxBytes: null,
};

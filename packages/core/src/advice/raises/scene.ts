import { limitValue } from '../../log/limits';
import type { ClusterAssessment, ReaderNotice, TopicAssessment } from '../../model/assessment';
import type { LimitSettings } from '../../model/raise';
import type { AssessmentPolicy, Rule } from '../../model/settings';
import type { Limit, Unlimited } from '../../model/snapshot';
import type { SubscriptionAssessment } from '../../model/subscription';
import { termsFor } from '../../reader/terms';
import { shortList } from '../../text/count';
import { settingOf, settingsOf, withSetting } from '../../topic/limit-settings';
import { limitsIn, limitsOf } from '../disk-cost';
import { mayHideGroups, readersNotChecked } from '../not-checked';
import { isAtRisk, loweredOf, prospectsOf } from '../under-limits';

/** One topic in one poll, as raises and holds see it. */
export interface Scene {
  cluster: ClusterAssessment;
  topic: TopicAssessment;
  /** Without the retired ones. */
  readers: SubscriptionAssessment[];
  policy: AssessmentPolicy;
}

export function ruleOf({ cluster, topic, policy }: Scene, { group }: SubscriptionAssessment): Rule {
  return termsFor(policy, { cluster: cluster.cluster, topic: topic.topic, group }).rule;
}

/** Null where they could not be read, or are only assumed. */
export function settingsIn({ topic: { config } }: Scene): LimitSettings | null {
  return config?.source === 'broker' ? settingsOf(config) : null;
}

/** A topic that has its own value hides the default, so another that inherits it, or else the brokers, must show it. */
function presentDefault({ cluster, topic }: Scene, limit: Limit): number | Unlimited | undefined {
  const heir = [topic, ...cluster.topics].find(({ config }) => config?.inherited.includes(limit))?.config;
  if (heir) return settingOf(heir, limit);
  const ofBrokers = cluster.brokers.flatMap(({ defaults }) => defaults?.[limit] ?? []);
  return ofBrokers.toSorted(
    (a, b) => Number(limitValue(a) > limitValue(b)) - Number(limitValue(a) < limitValue(b)),
  )[0];
}

/** An inherited limit is set by name where the default has since been lowered, so that no undo goes below it. */
export function pinnedAboveDefaults(
  scene: Scene,
  settings: LimitSettings,
  unseenDefault: number | Unlimited,
): LimitSettings {
  return settings.inherited.reduce((pinned, limit) => {
    const original = settingOf(settings, limit);
    const isLower = limitValue(presentDefault(scene, limit) ?? unseenDefault) < limitValue(original);
    return isLower ? withSetting(pinned, limit, original) : pinned;
  }, settings);
}

/** Deleted or forgotten, which does not show that it has read anything. A retired one is still there. */
export function isMissing({ cluster, topic }: Scene, group: string): boolean {
  return !cluster.subscriptions.some((one) => one.topic === topic.topic && one.group === group);
}

/** Those who may need the topic's records without a position that Tideline knows, as phrases. */
export function unseenReaders(scene: Scene, formerReaders: readonly string[]): string[] {
  const missing = formerReaders.filter((group) => isMissing(scene, group));
  return [
    ...(missing.length > 0 ? [`${shortList(missing, 'group')} (no longer listed)`] : []),
    ...readersNotChecked(scene.cluster, scene.topic.topic),
  ];
}

export function namesOf(readers: readonly SubscriptionAssessment[]): string {
  return shortList(
    readers.map(({ group }) => group),
    'group',
  );
}

export interface Safety {
  /** The readers that would be under their warning line at the next poll. */
  atRisk: SubscriptionAssessment[];
  /** Those whose position is not known. */
  unknown: SubscriptionAssessment[];
  /** Why the limits must not go down yet, as a sentence; null where they may. */
  objection: string | null;
}

/** How the readers would stand under lower limits, were they to read nothing until the next poll. */
export function safetyUnder(scene: Scene, lower: LimitSettings): Safety {
  const { cluster, topic, readers, policy } = scene;
  const limits = loweredOf(limitsIn(lower), limitsOf(topic));
  const judged = readers.map((subscription) => {
    const prospects = prospectsOf({ topic, subscription }, limits, ruleOf(scene, subscription));
    const isUnknown = subscription.status === 'unknown' || prospects.includes(null);
    // On a window of a few polls even a reader with nothing to read would never be clear.
    const withinMs = subscription.lag ? policy.intervalMs : 0;
    return { subscription, isUnknown, isAtRisk: prospects.some((prospect) => isAtRisk(prospect, withinMs)) };
  });
  const atRisk = judged.filter((one) => one.isAtRisk).map(({ subscription }) => subscription);
  const unknown = judged.filter((one) => one.isUnknown).map(({ subscription }) => subscription);

  const objections = [
    atRisk.length > 0 && `${namesOf(atRisk)} would be at risk under the old limits.`,
    unknown.length > 0 && `Tideline cannot tell where ${namesOf(unknown)} would stand under the old limits.`,
    (settingsIn(scene) === null || topic.error !== null) && "The topic's settings could not be read.",
    mayHideGroups(cluster) && 'Some groups could not be read.',
  ];
  return { atRisk, unknown, objection: objections.find((objection) => objection !== false) ?? null };
}

/** A message about the topic, which goes wherever the alerts of that group go. */
export function noticeOn(
  { topic, readers }: Scene,
  kind: ReaderNotice['kind'],
  group: string | null,
  message: string,
): ReaderNotice {
  const labels = readers.find((reader) => reader.group === group)?.labels;
  return { kind, topic: topic.topic, group, message, commits: null, labels };
}

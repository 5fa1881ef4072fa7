import { limitValue } from '../log/limits';
import type { LimitSettings } from '../model/raise';
import type { Limit, Unlimited } from '../model/snapshot';
import { formatBytes } from '../text/bytes';
import { formatDuration } from '../text/duration';

const FIELDS = { 'retention.ms': 'retentionMs', 'retention.bytes': 'retentionBytes' } as const;
export const LIMIT_NAMES = Object.keys(FIELDS) as Limit[];

export interface NewValue {
  setting: Limit;
  /** `inherited` takes the topic's own value away. */
  value: number | Unlimited | 'inherited';
}

export function settingsOf({ retentionMs, retentionBytes, inherited }: LimitSettings): LimitSettings {
  return { retentionMs, retentionBytes, inherited };
}

export function settingOf(settings: LimitSettings, limit: Limit): number | Unlimited {
  return settings[FIELDS[limit]];
}

export function withSetting(
  settings: LimitSettings,
  limit: Limit,
  value: number | Unlimited,
  isInherited = false,
): LimitSettings {
  const inherited = LIMIT_NAMES.filter((name) =>
    name === limit ? isInherited : settings.inherited.includes(name),
  );
  return { ...settingsOf(settings), [FIELDS[limit]]: value, inherited };
}

/** A broker's default that went up is no raise of the topic's, and has no undo there. */
export function raisedLimits(original: LimitSettings, present: LimitSettings): Limit[] {
  return LIMIT_NAMES.filter(
    (limit) =>
      !present.inherited.includes(limit) &&
      limitValue(settingOf(present, limit)) > limitValue(settingOf(original, limit)),
  );
}

/** The present settings, with the original of each limit that is raised. */
export function undone(original: LimitSettings, present: LimitSettings): LimitSettings {
  return raisedLimits(original, present).reduce(
    (settings, limit) =>
      withSetting(settings, limit, settingOf(original, limit), original.inherited.includes(limit)),
    settingsOf(present),
  );
}

function isAsExpected(found: LimitSettings, expected: LimitSettings, limit: Limit): boolean {
  const isInherited = found.inherited.includes(limit);
  // A default can differ between brokers, and change, without anyone touching the topic.
  if (isInherited) return expected.inherited.includes(limit);
  return settingOf(found, limit) === settingOf(expected, limit);
}

export function areAsExpected(found: LimitSettings, expected: LimitSettings): boolean {
  return LIMIT_NAMES.every((limit) => isAsExpected(found, expected, limit));
}

export function valuesToSet(from: LimitSettings, to: LimitSettings): NewValue[] {
  return LIMIT_NAMES.filter((limit) => !isAsExpected(from, to, limit)).map((setting) => ({
    setting,
    value: to.inherited.includes(setting) ? 'inherited' : settingOf(to, setting),
  }));
}

/** Such as `retention.ms from 1h to 1d 1h`. */
export function describeChange(from: LimitSettings, to: LimitSettings): string {
  return LIMIT_NAMES.filter((limit) => settingOf(from, limit) !== settingOf(to, limit))
    .map((limit) => {
      const [before, after] = [from, to].map((settings) => formatSetting(limit, settingOf(settings, limit)));
      return `${limit} from ${before} to ${after}`;
    })
    .join(' and ');
}

export function formatSetting(setting: string, value: number | string): string {
  if (typeof value === 'string') return value || 'none';
  return setting.endsWith('.ms') ? formatDuration(value) : formatBytes(value);
}

/** As Kafka writes it. */
export function rawSetting(value: number | string): string {
  return value === 'unlimited' ? '-1' : String(value);
}

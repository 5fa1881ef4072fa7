import { UserError } from '@tideline/core';

/** What a plan or a manifest says of one topic. */
export interface PlannedTopic {
  name: string;
  /** The resource or file that says it. */
  source: string;
  /** `declare` may be either of the first two: a manifest does not say. */
  action: 'create' | 'update' | 'declare' | 'delete';
  /** By Kafka's names. Null takes the topic's own value away, and one that is missing stays as it is. */
  settings: Partial<Record<PlannedSetting, string | null>>;
}

export const PLANNED_SETTINGS = ['retention.ms', 'retention.bytes', 'cleanup.policy'] as const;
export type PlannedSetting = (typeof PLANNED_SETTINGS)[number];

/** Refuses what the broker would, and so also a template that has not been filled in. */
export function plannedValue(setting: PlannedSetting, value: unknown, source: string): string {
  const isPolicy = setting === 'cleanup.policy';
  const text =
    (typeof value === 'number' && Number.isInteger(value) ? BigInt(value) : value)?.toString().trim() ?? '';
  if ((isPolicy ? /^(compact|delete)([ ,]+(compact|delete))?$/ : /^-?\d+$/).test(text)) return text;
  const expected = isPolicy ? 'delete, compact or both' : 'a whole number';
  throw new UserError(
    `${source}: ${setting} is ${JSON.stringify(value)?.slice(0, 80)}, where Kafka takes ${expected}`,
  );
}

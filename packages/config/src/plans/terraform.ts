import { UserError } from '@tideline/core';
import { z } from 'zod';
import type { PlannedTopic } from './planned-topic';
import { PLANNED_SETTINGS, plannedValue } from './planned-topic';

const values = z.record(z.string(), z.unknown()).nullish();

const resourceChange = z.object({
  address: z.string(),
  mode: z.string().optional(),
  type: z.string(),
  change: z.object({
    actions: z.array(z.string()),
    before: values,
    after: values,
    after_unknown: z.unknown().optional(),
  }),
});

const plan = z.object({
  format_version: z.string().regex(/^[01]\./, 'is newer than Tideline knows'),
  errored: z.literal(false, 'the plan failed, so it is not whole').optional(),
  resource_changes: z.array(resourceChange).default([]),
});

/** The attribute that names the topic, and how its settings are spelt. */
const RESOURCES: Record<string, { name: string; separator: string }> = {
  kafka_topic: { name: 'name', separator: '.' },
  confluent_kafka_topic: { name: 'topic_name', separator: '.' },
  aiven_kafka_topic: { name: 'topic_name', separator: '_' },
};

/** Another provider's topics, and KafkaTopic manifests that Terraform applies. */
const OTHER_TOPICS = /(kafka|msk|redpanda).*_topic$|"KafkaTopic"|kind: KafkaTopic/;

export function isTerraformJson(value: unknown): boolean {
  return (
    typeof value === 'object' && value !== null && ('format_version' in value || 'terraform_version' in value)
  );
}

/** The topics that the output of `terraform show -json PLAN` creates, changes or deletes. */
export function terraformTopics(json: object, path: string): PlannedTopic[] {
  if (!('planned_values' in json || 'resource_changes' in json))
    throw new UserError(
      `${path} is Terraform's state, not a plan; give the output of terraform show -json PLANFILE`,
    );
  const { data, error } = plan.safeParse(json);
  if (!data) throw new UserError(`${path}: ${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`);
  return data.resource_changes
    .filter(
      ({ mode, change }) =>
        mode !== 'data' && change.actions.some((action) => !['no-op', 'read', 'forget'].includes(action)),
    )
    .flatMap(topicsOf);
}

function topicsOf({ address: source, type, change }: z.infer<typeof resourceChange>): PlannedTopic[] {
  const { actions, before, after, after_unknown: pending } = change;
  const resource = Object.hasOwn(RESOURCES, type) ? RESOURCES[type] : undefined;
  if (!resource) {
    if (![type, JSON.stringify(after ?? before)].some((text) => OTHER_TOPICS.test(text ?? ''))) return [];
    throw new UserError(
      `${source} changes a topic, but Tideline reads only ${Object.keys(RESOURCES).join(', ')}`,
    );
  }
  // A topic that is replaced is deleted first, with its records.
  const action = actions.includes('delete') ? 'delete' : actions.includes('create') ? 'create' : 'update';
  const name = (action === 'delete' ? before : after)?.[resource.name];
  if (typeof name !== 'string')
    throw new UserError(`${source}: its ${resource.name} is not known until the plan is applied`);
  if (action === 'delete') return [{ name, source, action, settings: {} }];

  const settings: PlannedTopic['settings'] = {};
  for (const setting of PLANNED_SETTINGS) {
    const key = setting.replace('.', resource.separator);
    if (action === 'update' && settingIn(pending, key) === true)
      throw new UserError(`${source}: its ${setting} is not known until the plan is applied`);
    const [from, to] = [settingIn(before, key), settingIn(after, key)];
    if (to !== null) settings[setting] = plannedValue(setting, to, source);
    else if (from !== null) settings[setting] = null;
  }
  return [{ name, source, action, settings }];
}

/** `config` is a map, or for Aiven a list of one block. In `after_unknown` it can also be true, for all of it. */
function settingIn(attributes: unknown, key: string): unknown {
  const [config] = [(attributes as { config?: unknown } | null | undefined)?.config].flat();
  const value = config === true || (config as Record<string, unknown> | null | undefined)?.[key];
  return value === undefined || value === '' ? null : value;
}

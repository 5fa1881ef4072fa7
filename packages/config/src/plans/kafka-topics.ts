import { UserError } from '@tideline/core';
import { z } from 'zod';
import type { PlannedTopic } from './planned-topic';
import { PLANNED_SETTINGS, plannedValue } from './planned-topic';

const topicName = z
  .string()
  .regex(
    /^[\w.-]{1,249}$/,
    'may hold only a-z, A-Z, 0-9, dots, dashes and underscores; if this is a template, render it first',
  );

/** Under these a kustomization builds other manifests than those that lie beside it. */
const KUSTOMIZE_CHANGES =
  /^(patch|replacements|transformers|components|generators|helm|namePrefix|nameSuffix)/;

/** A kustomization's resource above its folder, or in another repository. */
const ELSEWHERE = /^\.\.|^\/|\/\/|^git|\?ref=/;

const kafkaTopic = z.object({
  // Confluent's and Aiven's operators have a KafkaTopic too, with other fields.
  apiVersion: z
    .string()
    .startsWith('kafka.strimzi.io/', "is not Strimzi's, which is the only one that Tideline reads")
    .optional(),
  metadata: z.object({ name: topicName }),
  spec: z
    .object({ topicName: topicName.optional(), config: z.record(z.string(), z.unknown()).nullish() })
    .nullish(),
});

/** The Strimzi topics in one Kubernetes document, which may be a list. */
export function manifestTopics(document: unknown, path: string): PlannedTopic[] {
  const { kind, items = document, resources, bases } = (document ?? {}) as Record<string, unknown>;
  if (Array.isArray(items)) return items.flatMap((item) => manifestTopics(item, path));
  const isKustomization = kind === 'Kustomization' || /kustomization\.ya?ml$/i.test(path);
  const buildsOthers =
    Object.keys(document ?? {}).some((key) => KUSTOMIZE_CHANGES.test(key)) ||
    [resources, bases].flat().some((resource) => ELSEWHERE.test(String(resource)));
  if (isKustomization && buildsOthers)
    throw new UserError(`${path} changes or adds manifests; give the output of kustomize build`);
  if (kind !== 'KafkaTopic') {
    if (!/"kind":"(Kafka)?Topic"/.test(JSON.stringify(document ?? {}))) return [];
    throw new UserError(
      `${path} has a topic in a ${String(kind ?? 'document')}; Tideline reads only Strimzi's KafkaTopic`,
    );
  }
  const { data, error } = kafkaTopic.safeParse(document);
  if (!data)
    throw new UserError(
      `${path}: a KafkaTopic's ${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`,
    );
  const name = data.spec?.topicName ?? data.metadata.name;
  // The operator takes away whatever the resource does not set.
  const settings = PLANNED_SETTINGS.map((setting) => {
    const value = data.spec?.config?.[setting] ?? null;
    return [setting, value === null ? null : plannedValue(setting, value, `${path}: ${name}`)];
  });
  return [{ name, source: path, action: 'declare', settings: Object.fromEntries(settings) }];
}

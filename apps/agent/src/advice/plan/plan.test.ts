import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DAY, HOUR } from '@tideline/core';
import { everyDay } from '@tideline/lab/simulated';
import { temporaryFolder } from '@tideline/testing';
import { expect, test } from 'vitest';
import { watched } from '../testing/watched';

const SHORT = String(18 * HOUR);

function terraform(
  type: string,
  actions: string[],
  before: object | null,
  after: object | null,
  unknown = {},
): string {
  const change = { actions, before, after, after_unknown: unknown };
  return JSON.stringify({
    format_version: '1.2',
    planned_values: {},
    resource_changes: [{ address: `${type}.this`, mode: 'managed', type, change }],
  });
}

function update(config: object, name = 'orders', unknown = {}): string {
  return terraform(
    'kafka_topic',
    ['update'],
    { name, config: { 'retention.ms': String(3 * DAY) } },
    { name, config },
    unknown,
  );
}

function manifest(config: string, name = 'orders'): string {
  return `apiVersion: kafka.strimzi.io/v1\nkind: KafkaTopic\nmetadata:\n  name: ${name}\nspec:\n  config: ${config}\n`;
}

/** A nightly batch and a reader that keeps up, on three days of retention, and a compacted topic. */
async function planning() {
  const { ask } = await watched(2 * DAY, (cluster) => {
    cluster.addTopic({ name: 'orders', writeRate: 1, retentionMs: 3 * DAY });
    cluster.addTopic({ name: 'profiles', writeRate: 1, retentionMs: HOUR, deletes: false, compacts: true });
    cluster.addGroup({ id: 'nightly', topics: ['orders', 'profiles'], readRate: everyDay(2, HOUR, 1e4, 0) });
    cluster.addGroup({ id: 'live', topics: ['orders'] });
  });
  const folder = temporaryFolder();
  return {
    folder,
    ask,
    check(content: string | Buffer) {
      writeFileSync(join(folder, 'plan'), content);
      return ask('what-if', 'plan', join(folder, 'plan'));
    },
  };
}

test('a cut names the reader that it hurts, in each form that it can come in', async () => {
  const { check } = await planning();
  const confluent = (ms) => ({ topic_name: 'orders', config: { 'retention.ms': ms } });
  const aiven = (ms) => ({
    topic_name: 'orders',
    config: [{ retention_ms: ms, retention_bytes: '', cleanup_policy: null }],
  });
  const forms = [
    update({ 'retention.ms': SHORT }),
    terraform('confluent_kafka_topic', ['update'], confluent('259200000'), confluent(SHORT)),
    terraform('aiven_kafka_topic', ['update'], aiven('259200000'), aiven(SHORT)),
    terraform('kafka_topic', ['delete', 'create'], { name: 'orders' }, { name: 'orders' }),
    Buffer.from(`\ufeff${update({ 'retention.ms': SHORT })}`, 'utf16le'),
    manifest(`{ retention.ms: ${SHORT} }`),
    manifest('{ retention.ms: 6.48e+07 }').replaceAll('\n', '\r\n'),
    `kind: Secret\n---\n${manifest(`{ retention.ms: "${SHORT}" }`, 'other')}  topicName: orders\n---\n`,
    JSON.stringify({
      kind: 'List',
      items: [
        { kind: 'KafkaTopic', metadata: { name: 'orders' }, spec: { config: { 'retention.ms': SHORT } } },
      ],
    }),
  ];
  for (const form of forms)
    expect(await check(form), String(form)).toMatchObject({
      code: 2,
      text: expect.stringMatching(/^LOSES-DATA: nightly on orders.* would lose data/),
    });
});

test('each verdict has the exit code of what-if', async () => {
  const { check } = await planning();
  const cases = [
    [update({ 'retention.ms': String(30 * HOUR) }), 1, 'nightly on orders would be at risk'],
    [update({ 'retention.ms': String(60 * HOUR) }), 0, 'This covers'],
    [update({ 'retention.ms': '9223372036854775807' }), 0, 'deletes nothing sooner'],
    [manifest(`{ retention.ms: ${3 * DAY} }`), 0, "changes no watched topic's retention"],
    [manifest('{}', 'brand-new'), 0, 'not checked: brand-new (new, or not watched)'],
    [terraform('aws_s3_bucket', ['create'], null, {}), 0, "changes no watched topic's retention"],
    [manifest(`{ retention.ms: ${HOUR}, cleanup.policy: delete }`, 'profiles'), 2, 'nightly on profiles'],
    [manifest(`{ retention.ms: ${3 * DAY}, cleanup.policy: compact }`), 3, 'compaction'],
    [update({}), 3, "the broker's default is not known"],
    [update({ 'retention.ms': SHORT }, 'elsewhere'), 3, 'does not watch it'],
  ] as const;
  for (const [content, code, words] of cases)
    expect(await check(content), content).toMatchObject({ code, text: expect.stringContaining(words) });
});

test('what it cannot understand is refused with the cause', async () => {
  const { check } = await planning();
  const cases = [
    ['', 'holds neither'],
    ['resource "kafka_topic" "orders" {}', 'holds neither'],
    [Buffer.from([0x50, 0x4b, 3, 4, 0xff, 0xfe, 0x80]), 'is not UTF-8'],
    [update({ 'retention.ms': SHORT }).slice(0, -20), 'is not valid JSON'],
    [JSON.stringify({ format_version: '1.0', values: {} }), 'state, not a plan'],
    [JSON.stringify({ format_version: '1.2', planned_values: {}, errored: true }), 'the plan failed'],
    [update({}, 'orders', { config: { 'retention.ms': true } }), 'not known until the plan is applied'],
    [update({}, 'orders', { config: true }), 'not known until the plan is applied'],
    [terraform('redpanda_topic', ['update'], {}, {}), 'Tideline reads only kafka_topic'],
    [manifest('{ retention.ms: 7d }'), 'where Kafka takes a whole number'],
    [manifest('\n    retention.ms: {{ .Values.ms }}'), 'where Kafka takes a whole number'],
    [manifest('{ retention_ms: 1 }').replace('kafka.strimzi.io', 'aiven.io'), "is not Strimzi's"],
    [manifest('{}', '"{{ .Values.name }}"'), 'if this is a template, render it first'],
    [manifest('{}').replace('  name', '\tname'), 'not valid YAML (tab as indent)'],
    [`kind: Kustomization\npatches: [{ path: shorter.yaml }]\n---\n${manifest('{}')}`, 'kustomize build'],
    [manifest('[ unclosed'), 'not valid YAML'],
  ] as const;
  for (const [content, cause] of cases) await expect(check(content), String(content)).rejects.toThrow(cause);
});

test.each([
  ['kustomization.yaml', 'resources: [../base, new.yml]', 'kustomize build'],
  ['template.yaml', 'kind: Template\nobjects: [{ kind: KafkaTopic }]', 'has a topic in a Template'],
  ['pasted.yaml', '```yaml\nkind: KafkaTopic\n```', 'remove the ``` line'],
  ['redpanda.yaml', 'kind: Topic', "reads only Strimzi's KafkaTopic"],
  ['orders.yaml.j2', manifest('{}'), 'render it first'],
  ['list.json', '[{ "kind": "KafkaTopic" }]', "a KafkaTopic's metadata"],
])('a folder is not safe while %s in it is not understood', async (name, content, cause) => {
  const { folder, ask } = await planning();
  writeFileSync(join(folder, 'new.yml'), manifest('{}', 'new'));
  writeFileSync(join(folder, name), content);
  await expect(ask('what-if', 'plan', folder)).rejects.toThrow(cause);
});

test('a folder is searched for manifests', async () => {
  const { folder, ask } = await planning();
  mkdirSync(join(folder, 'topics'));
  writeFileSync(join(folder, 'kustomization.yaml'), 'resources: [topics]');
  writeFileSync(join(folder, 'topics/new.yml'), manifest('{}', 'new'));
  const orders = {
    kind: 'KafkaTopic',
    metadata: { name: 'orders' },
    spec: { config: { 'retention.ms': SHORT } },
  };
  writeFileSync(join(folder, 'topics/orders.json'), JSON.stringify(orders));
  expect(await ask('what-if', 'plan', folder)).toMatchObject({
    code: 2,
    text: expect.stringMatching(/not checked: new .*topics\/orders.json/s),
  });
});

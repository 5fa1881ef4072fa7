import { ADMIN_FILE } from '../cluster/summary';
import type { SettingChange } from '../model/advice';
import type { ClusterTooling } from '../model/assessment';
import type { ManagedBy } from '../model/settings';
import type { Limit } from '../model/snapshot';
import { shellWord } from '../text/shell';
import type { NewValue } from '../topic/limit-settings';
import { rawSetting } from '../topic/limit-settings';

/** The shell command that sets a topic's limits, for whichever tool manages the cluster. */
export function alterCommand(tooling: ClusterTooling, topic: string, values: readonly NewValue[]): string {
  const pairs = values.flatMap(({ setting, value }) =>
    value === 'inherited' ? [] : `${setting}=${rawSetting(value)}`,
  );
  const removed = values.flatMap(({ setting, value }) => (value === 'inherited' ? setting : []));
  const bootstrap = tooling.bootstrap.join(',');
  const kafkaConfigs = [
    ...['kafka-configs.sh', '--bootstrap-server', bootstrap],
    ...(tooling.commandConfig ? ['--command-config', tooling.commandConfig] : []),
    ...['--alter', '--entity-type', 'topics', '--entity-name', topic],
    ...(pairs.length > 0 ? ['--add-config', pairs.join(',')] : []),
    ...(removed.length > 0 ? ['--delete-config', removed.join(',')] : []),
  ];
  const words = {
    'kafka-configs': kafkaConfigs,
    terraform: kafkaConfigs,
    rpk: [
      ...['rpk', 'topic', 'alter-config', '-X', `brokers=${bootstrap}`],
      ...pairs.flatMap((pair) => ['--set', pair]),
      ...removed.flatMap((setting) => ['--delete', setting]),
      ...(topic.startsWith('-') ? ['--', topic] : [topic]),
    ],
    strimzi: [
      'kubectl',
      ...(tooling.namespace ? ['--namespace', tooling.namespace] : []),
      ...['patch', `kafkatopic/${topic}`, '--type', 'merge', '--patch', strimziPatch(values)],
    ],
  };
  return words[tooling.managedBy].map(shellWord).join(' ');
}

function strimziPatch(values: readonly NewValue[]): string {
  const entries = values.map(({ setting, value }) => [
    setting,
    value === 'inherited' ? null : rawSetting(value),
  ]);
  return JSON.stringify({ spec: { config: Object.fromEntries(entries) } });
}

/** For a topic that is managed as code: what makes the raise last. */
export function repositoryLines(
  { managedBy }: ClusterTooling,
  topic: string,
  changes: readonly SettingChange[],
): string | null {
  const each = (line: (setting: Limit, to: number) => string): string[] =>
    changes.map(({ setting, to }) => line(setting, to));
  const lines: Partial<Record<ManagedBy, string[]>> = {
    strimzi: [
      `# The KafkaTopic of ${topic}`,
      'spec:',
      '  config:',
      ...each((setting, to) => `    ${setting}: "${to}"`),
    ],
    terraform: [
      `# In the config of ${topic}, for kafka_topic or confluent_kafka_topic`,
      ...each((setting, to) => `"${setting}" = "${to}"`),
      '# Or for aiven_kafka_topic',
      ...each((setting, to) => `${setting.replace('.', '_')} = "${to}"`),
    ],
  };
  return lines[managedBy]?.join('\n') ?? null;
}

export function toolingNotes({ managedBy, commandConfig }: ClusterTooling, topic: string): string[] {
  if (managedBy === 'strimzi') return strimziNotes(topic);
  const notes =
    managedBy === 'terraform'
      ? ['The next terraform apply undoes this, unless the repository has it too.']
      : [];
  if (managedBy !== 'rpk' && commandConfig === ADMIN_FILE)
    notes.push(`Put an administrator's Java client file in place of ${ADMIN_FILE}.`);
  return notes;
}

function strimziNotes(topic: string): string[] {
  const notes = [
    'Strimzi reverts direct changes. If the KafkaTopic is deployed from Git, change it there too.',
  ];
  if (!/^[a-z0-9]([a-z0-9.-]*[a-z0-9])?$/.test(topic)) {
    notes.push(
      `Kubernetes does not allow the name ${topic}: patch the KafkaTopic whose spec.topicName it is.`,
    );
  }
  return notes;
}

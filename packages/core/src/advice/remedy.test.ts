import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { DAY, HOUR, MINUTE, remedyFor } from '../index';
import { stageDefaults, stageStopped } from '../testing/simulated-watch';

const GB = 1e9;

describe('remedies', () => {
  test('raise every limit that would bind, and really buy the time', async () => {
    const { watch, orders } = await stageStopped(
      { retentionMs: 10 * HOUR, retentionBytes: 5 * GB },
      9 * HOUR,
    );
    const remedy = remedyFor(watch.context('billing'), DAY)!;
    expect(remedy.changes.map(({ setting }) => setting)).toEqual(['retention.ms', 'retention.bytes']);
    orders.set({ retentionMs: remedy.changes[0]!.to, retentionBytes: remedy.changes[1]!.to });
    watch.skip(HOUR + DAY - MINUTE);
    expect(watch.cluster.losses).toEqual([]);
    watch.skip(3 * HOUR);
    expect(watch.cluster.losses).not.toEqual([]);
  });

  test('state the disk cost on each broker against its free space', async () => {
    const volumeBytes = (broker) => (broker === 1 ? 20 * GB : 100 * GB);
    const { watch } = await stageStopped({ retentionMs: 10 * HOUR, partitions: 2, replicas: 2 }, 9 * HOUR, {
      brokers: 2,
      volumeBytes,
    });
    const { diskCost } = remedyFor(watch.context('billing'), DAY)!;
    expect(diskCost).toMatchObject([
      { broker: 1, fits: false },
      { broker: 2, fits: true },
    ]);
    expect(diskCost![0]!.extraBytes / (2 * 1e5 * 86_400)).toBeCloseTo(1, 1);
  });

  test.each([
    [
      'kafka-configs',
      "kafka-configs.sh|--bootstrap-server|kafka:9092|--command-config|/etc/it's here.properties|--alter|--entity-type|topics|--entity-name|orders|--add-config|retention.ms=VALUE|",
    ],
    ['rpk', 'rpk|topic|alter-config|-X|brokers=kafka:9092|--set|retention.ms=VALUE|orders|'],
    [
      'strimzi',
      'kubectl|--namespace|kafka|patch|kafkatopic/orders|--type|merge|--patch|{"spec":{"config":{"retention.ms":"VALUE"}}}|',
    ],
  ] as const)('for %s, reach the shell as the right words', async (managedBy, words) => {
    const { watch } = await stageStopped({ retentionMs: 10 * HOUR }, HOUR);
    Object.assign(watch.policy.cluster, {
      managedBy,
      namespace: 'kafka',
      commandConfig: "/etc/it's here.properties",
    });
    await watch.run(MINUTE);
    const { command, undo } = remedyFor(watch.context('billing'), DAY)!;
    const split = (line) => execFileSync('sh', ['-c', `printf '%s|' ${line}`], { encoding: 'utf8' });
    expect(split(command)).toBe(words.replace('VALUE', String(34 * HOUR)));
    expect(split(undo.command)).toBe(words.replace('VALUE', String(10 * HOUR)));
    expect(undo.safeWhen).toContain('less than 5h behind');
  });

  test.each([
    ['kafka-configs', '--entity-name orders --delete-config retention.ms'],
    ['rpk', '--delete retention.ms orders'],
    ['strimzi', `--patch '{"spec":{"config":{"retention.ms":null}}}'`],
  ] as const)(
    'for %s, are undone by taking the value away where it was inherited',
    async (managedBy, ending) => {
      const { watch } = await stageStopped({}, HOUR);
      watch.policy.cluster.managedBy = managedBy;
      await watch.run(MINUTE);
      expect(remedyFor(watch.context('billing'), DAY)!.undo.command.slice(-ending.length)).toBe(ending);
    },
  );

  test.each([
    ['strimzi', 'spec:\n  config:\n    retention.ms: "122400000"'],
    ['terraform', '"retention.ms" = "122400000"\n# Or for aiven_kafka_topic\nretention_ms = "122400000"'],
  ] as const)('for %s, give the lines to change in the repository', async (managedBy, lines) => {
    const { watch } = await stageStopped({ retentionMs: 10 * HOUR }, HOUR);
    watch.policy.cluster.managedBy = managedBy;
    await watch.run(MINUTE);
    expect(remedyFor(watch.context('billing'), DAY)!.repositoryLines).toContain(lines);
  });

  test("name an administrator's file where Kafka's tools cannot use Tideline's login", async () => {
    const { watch } = await stageStopped({ retentionMs: 10 * HOUR }, HOUR);
    watch.policy.cluster.commandConfig = '/etc/kcat.conf';
    watch.tamper((snapshot) => Object.assign(snapshot, { toolsNeedOwnFile: true }));
    await watch.run(MINUTE);
    const { command, notes } = remedyFor(watch.context('billing'), DAY)!;
    expect(command).toContain('--command-config admin.properties --alter');
    expect(notes).toContainEqual(expect.stringContaining("an administrator's Java client file"));
  });

  test('do not exist where nothing is ever deleted', async () => {
    const { watch } = await stageStopped({ retentionMs: 'unlimited' }, HOUR);
    expect(remedyFor(watch.context('billing'), DAY)).toBeNull();
  });
});

test('a remedy that leaves a warning says how much would clear it', async () => {
  const { watch, orders, now } = stageDefaults({}, { readRate: 0 }, { commitRetentionMs: 30 * DAY });
  watch.skip(6.9 * DAY);
  await watch.run(MINUTE);
  expect(remedyFor(watch.context('billing'), DAY)!.notes).toEqual([
    expect.stringContaining('buy at least 3d 13h'),
  ]);
  orders.set({ retentionMs: remedyFor(watch.context('billing'), 3 * DAY + 13 * HOUR)!.changes[0]!.to });
  await watch.run(MINUTE);
  expect(now().status).toBe('ok');
});

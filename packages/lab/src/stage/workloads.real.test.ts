import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { type LabKafka, startKafka, startStreamsApp, waitFor } from '..';

let kafka: LabKafka;

beforeAll(async () => {
  kafka = await startKafka();
});

afterAll(() => kafka?.stop());

function commitOf(name: string, partition: number, offset: bigint): Promise<unknown> {
  const reached = async (): Promise<boolean> =>
    (await kafka.stage.committed(name, name, partition)) === offset;
  return waitFor(`a commit of ${offset} on partition ${partition}`, reached);
}

describe.concurrent('the lab’s readers', () => {
  it('a consumer hangs on chosen partitions, reads the others, and can be freed', async () => {
    const { stage } = kafka;
    await stage.createTopic('hung', { partitions: 2 });
    await stage.produce('hung', { count: 5, partition: 'all' });
    const consumer = await stage.startConsumer({ group: 'hung', topics: ['hung'], hungOn: [1] });
    await commitOf('hung', 0, 5n);
    expect(await stage.committed('hung', 'hung', 1)).toBeNull();

    consumer.hungOn = [0];
    await stage.produce('hung', { count: 5, partition: 'all' });
    await commitOf('hung', 1, 10n);
    expect(await stage.committed('hung', 'hung', 0)).toBe(5n);
  });

  it('a consumer can leave added partitions to nobody, even in a rebalance', async () => {
    const { stage } = kafka;
    const options = { group: 'grown', topics: ['grown'], ignoresNewPartitions: true };
    await stage.createTopic('grown');
    await stage.startConsumer(options);
    await stage.addPartitions('grown', 2);
    await stage.startConsumer(options);
    await stage.produce('grown', { count: 5, partition: 'all' });
    await commitOf('grown', 0, 5n);
    expect(await stage.offsets('grown', 2)).toEqual({ start: 0n, end: 5n });
    const describing = ['--describe', '--group', 'grown', '--members'];
    const { stdout } = await kafka.runTool('kafka-consumer-groups', describing);
    const partitionsByMember = Array.from(stdout.matchAll(/^grown .* (\d+) *$/gm), ([, count]) => count);
    expect(partitionsByMember.sort()).toEqual(['0', '1']);
  });

  it.each([false, true])('Kafka Streams purges what it has read (exactly once: %s)', async (exactlyOnce) => {
    const topic = `streams-${exactlyOnce}`;
    await kafka.stage.createTopic(topic);
    const app = await startStreamsApp(kafka, { applicationId: topic, topic, exactlyOnce });
    const producer = kafka.stage.startProducer({ topic, rate: 50 });
    const starts = new Set<bigint>();
    await waitFor('five purges', async () => {
      const { start } = await kafka.stage.offsets(app.repartitionTopic);
      return starts.add(start).size > 5;
    });
    expect(await kafka.stage.committed(app.group, app.repartitionTopic)).toBeGreaterThanOrEqual(
      [...starts].at(-1)!,
    );
    await Promise.all([producer.stop(), app.program.stop()]);
  });
});

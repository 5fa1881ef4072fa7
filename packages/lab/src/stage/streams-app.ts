import { join } from 'node:path';
import { KAFKA_VERSIONS } from '../broker/distribution';
import type { LabKafka } from '../broker/lab-kafka';
import { resolveJars } from '../jvm/maven';
import type { Program } from '../jvm/program';
import { waitFor } from '../wait-for';

export interface StreamsOptions {
  /** Also the name of its group. */
  applicationId: string;
  /** The topic that it reads, which must exist. */
  topic: string;
  /** `exactly_once_v2`. Default false. */
  exactlyOnce?: boolean;
  /** How often it commits, and deletes what it has committed from the repartition topic. Default 100. */
  purgeIntervalMs?: number;
}

export interface StreamsApp {
  group: string;
  repartitionTopic: string;
  /** To stop, kill or freeze it. It ends with the cluster at the latest. */
  program: Program;
}

const STEP = 'rekeyed';

/** Starts a real Kafka Streams application, and resolves once it runs its tasks. Needs a JDK. */
export async function startStreamsApp(kafka: LabKafka, options: StreamsOptions): Promise<StreamsApp> {
  const { applicationId, topic, exactlyOnce = false, purgeIntervalMs = 100 } = options;
  const jars = await resolveJars({
    name: 'kafka-streams',
    artifacts: [`org.apache.kafka:kafka-streams:${KAFKA_VERSIONS[0]}`, 'org.slf4j:slf4j-simple:1.7.36'],
    // The application keeps no state, and RocksDB is most of the download.
    exclusions: ['org.rocksdb:*'],
  });
  const settings = {
    'application.id': applicationId,
    'bootstrap.servers': kafka.brokers.join(','),
    'state.dir': join(kafka.directory, 'streams'),
    'processing.guarantee': exactlyOnce ? 'exactly_once_v2' : 'at_least_once',
    'commit.interval.ms': purgeIntervalMs,
    'repartition.purge.interval.ms': purgeIntervalMs,
  };
  const program = await kafka.startJava(
    new URL('./RepartitioningApp.java', import.meta.url),
    join(jars, '*'),
    [topic, STEP, ...Object.entries(settings).map(([key, value]) => `${key}=${value}`)],
  );
  const runs = (): boolean => /^RUNNING$/m.test(program.stdout);
  await waitFor('the Streams application', () => runs() || !program.running);
  if (!runs()) throw new Error(`The Streams application did not start:\n${program.tail}`);
  return { group: applicationId, repartitionTopic: `${applicationId}-${STEP}-repartition`, program };
}

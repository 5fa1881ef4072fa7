import { join } from 'node:path';
import type { LabKafka } from '../broker/lab-kafka';
import { resolveJars } from '../jvm/maven';
import type { Program } from '../jvm/program';

const SCALA_OF = { '3.5.10': '2.12', '4.3.0': '2.13' } as const;

export type SparkVersion = keyof typeof SCALA_OF;

/** What `spark-submit` would open. */
const OPENED = ['java.lang', 'java.lang.invoke', 'java.net', 'java.nio', 'java.util', 'sun.nio.ch'];

/** Runs queries of `SparkQueries.java` in real Spark, with their checkpoints in `folder`. Needs a JDK. */
export async function startSpark(
  kafka: LabKafka,
  version: SparkVersion,
  folder: string,
  queries: readonly string[],
): Promise<Program> {
  const jars = await resolveJars({
    name: `spark-${version}`,
    artifacts: ['sql', 'sql-kafka-0-10'].map(
      (part) => `org.apache.spark:spark-${part}_${SCALA_OF[version]}:${version}`,
    ),
    exclusions: [],
  });
  return kafka.startJava(
    new URL('./SparkQueries.java', import.meta.url),
    join(jars, '*'),
    [kafka.brokers.join(','), folder, ...queries],
    OPENED.map((name) => `--add-opens=java.base/${name}=ALL-UNNAMED`),
  );
}

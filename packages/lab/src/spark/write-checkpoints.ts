// Has real Spark write the checkpoints that the tests read. Takes the folder for them.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { startKafka } from '../broker/start-kafka';
import { type SparkVersion, startSpark } from './start-spark';

const IN_BOTH = ['available-now', 'planned', 'never-committed', 'mixed', 'no-kafka', 'async', 'continuous'];
const QUERIES: [SparkVersion, string[]][] = [
  ['3.5.10', IN_BOTH],
  ['4.3.0', [...IN_BOTH, 'named-sources']],
];

/** Each file by its path, with a character for each byte. */
function filesIn(folder: string): Record<string, string> {
  const paths = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  return Object.fromEntries(
    paths.sort().map((path) => [relative(folder, path), readFileSync(path, 'latin1')]),
  );
}

const [target] = process.argv.slice(2);
if (!target) throw new Error('Name the folder to write to');
const kafka = await startKafka();
try {
  await kafka.stage.createTopic('orders', { partitions: 2 });
  await kafka.stage.createTopic('refunds');
  await kafka.stage.produce('orders', { count: 100, partition: 'all' });
  await kafka.stage.produce('refunds', { count: 30 });
  await kafka.stage.deleteRecords('refunds', 5);
  for (const [version, queries] of QUERIES) {
    const folder = join(kafka.directory, version);
    await (await startSpark(kafka, version, folder, queries)).succeeded(`Spark ${version}`);
    writeFileSync(join(target, `spark-${version}.json`), `${JSON.stringify(filesIn(folder), null, 2)}\n`);
  }
} finally {
  await kafka.stop();
}

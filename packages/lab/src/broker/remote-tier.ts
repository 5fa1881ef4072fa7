import { join } from 'node:path';
import { compileJava } from '../jvm/java';
import type { Sandbox } from '../jvm/sandbox';
import { type Distribution, extraJar } from './distribution';
import type { KafkaOptions, Properties } from './options';

const SHARED: Properties = {
  'remote.log.storage.system.enable': true,
  'remote.log.metadata.manager.listener.name': 'PLAINTEXT',
  'rlmm.config.remote.log.metadata.topic.replication.factor': 1,
  'rlmm.config.remote.log.metadata.topic.min.isr': 1,
  'rlmm.config.remote.log.metadata.topic.num.partitions': 1,
  'remote.log.manager.task.interval.ms': 1000,
};

/** The broker settings for the remote tier that the options ask for, if any. */
export async function prepareRemoteTier(
  sandbox: Sandbox,
  distribution: Distribution,
  { tiered }: KafkaOptions,
): Promise<Properties> {
  if (!tiered) return {};
  if (tiered === true) {
    return {
      ...SHARED,
      'remote.log.storage.manager.class.path': await extraJar('tiered-storage'),
      'remote.log.storage.manager.class.name':
        'org.apache.kafka.server.log.remote.storage.LocalTieredStorage',
      'rsm.config.dir': join(sandbox.directory, 'remote'),
    };
  }
  const source = new URL('./SlowRemoteStorage.java', import.meta.url);
  return {
    ...SHARED,
    'remote.log.storage.manager.class.path': await compileJava(sandbox, source, distribution.classPath),
    'remote.log.storage.manager.class.name': 'SlowRemoteStorage',
    'rsm.config.read.least.ms': tiered.leastReadMs,
    'rsm.config.read.most.ms': tiered.mostReadMs,
  };
}

export { SimulatedCluster } from './cluster';
export type { SimulatedGroup } from './group';
export { addManyTopics, type Scale } from './large-cluster';
export type {
  GroupSpec,
  Schedule,
  SimulatedClusterOptions,
  TopicSpec,
  TrueDeletion,
  TrueLoss,
  TruePosition,
} from './specs';
export type { SimulatedTopic } from './topic';
export { dailyCycle, during, everyDay, noise, randomAt } from './traffic';

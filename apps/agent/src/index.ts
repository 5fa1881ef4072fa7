// The poll path, for benchmarks that measure the real thing.
export { limitMemory } from './cli/limit-memory';
export { createLogger } from './log';
export { Agent, startAlertingFor } from './poll/agent';
export { ClusterPoller, type PollOutcome, type PollRequest } from './poll/cluster-poller';

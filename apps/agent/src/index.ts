// The poll path, for benchmarks that measure the real thing.
export { createLogger } from './log';
export { Agent, startAlertingFor } from './poll/agent';
export { HeldCluster, type PollOutcome, type PollRequest } from './poll/held-cluster';
export { collectBetweenPolls, keepMemoryLean, whileWorking } from './poll/lean-runtime';

import { presentReport } from '@tideline/api';
import { type Config, selectClusters } from '@tideline/config';
import {
  type ClusterAssessment,
  type ClusterSettings,
  emptyClusterMemory,
  pollCluster,
} from '@tideline/core';
import { openClusterSource } from '@tideline/kafka';
import { configuredSources, withReaders } from '@tideline/readers';
import { print, printFailure, printJson } from '../cli/terminal';
import { formatCheck } from './format-check';
import { exitCodeOf, overallStatus } from './verdict';

export interface CheckOptions {
  cluster?: string;
  json?: boolean;
}

export async function readOnce(
  cluster: ClusterSettings,
  { forecast, rules, intervalMs, timeoutMs }: Config,
): Promise<{ assessment: ClusterAssessment; pollMs: number }> {
  const startedAt = performance.now();
  const source = withReaders(openClusterSource(cluster), configuredSources(cluster));
  try {
    const policy = { cluster, forecast, rules, retirements: [], intervalMs, once: true };
    const assessment = await pollCluster(source, emptyClusterMemory(), policy, {
      now: Date.now,
      timeoutMs,
    });
    return { assessment, pollMs: performance.now() - startedAt };
  } finally {
    await source.close();
  }
}

/** Returns the exit code. */
export async function runCheck(config: Config, options: CheckOptions): Promise<number> {
  const clusters = selectClusters(config.clusters, options.cluster);
  const polls = await Promise.all(clusters.map((cluster) => readOnce(cluster, config)));
  const assessments = polls.map(({ assessment }) => assessment);
  if (options.json) printJson(presentReport(polls));
  else if (assessments.some(({ error }) => error === null)) print(formatCheck(assessments));
  for (const { cluster, error } of assessments) {
    if (error !== null) printFailure(clusters.length > 1 ? `${cluster}: ${error}` : error);
  }
  return exitCodeOf(overallStatus(assessments));
}

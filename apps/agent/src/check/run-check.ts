import { presentReport } from '@tideline/api';
import { type Config, selectClusters } from '@tideline/config';
import {
  type ClusterAssessment,
  type ClusterSettings,
  chooseTeam,
  emptyClusterMemory,
  narrowToTeam,
  type Problem,
  PUSHED_SOURCE,
  pollCluster,
} from '@tideline/core';
import { openClusterSource } from '@tideline/kafka';
import { configuredSources, pushedSource, withReaders } from '@tideline/readers';
import { type PeekedPositions, peekCauses, peekPushed } from '@tideline/store';
import { describeError } from '../cli/errors';
import { print, printFailure, printJson } from '../cli/terminal';
import { addAgentCauses } from './agent-causes';
import { formatCheck } from './format-check';
import { exitCodeOf, overallStatus } from './verdict';

export interface CheckOptions {
  cluster?: string;
  team?: string;
  json?: boolean;
}

interface Reading {
  assessment: ClusterAssessment;
  pollMs: number;
}

/** With the pushed positions of the config's database, if there is one. */
async function readWithPushed(cluster: ClusterSettings, config: Config): Promise<Reading> {
  const gaps: Problem[] = [];
  const { clusterId, ...pushed } = await peekPushed(config.databaseUrl, cluster.name).catch(
    (error: unknown) => {
      const message = `Pushed positions, if there are any, were not checked. ${describeError(error)}`;
      gaps.push({ kind: 'unreachable', input: 'readers', source: PUSHED_SOURCE, message });
      return { clusterId: null, positions: [], disproved: [] };
    },
  );
  const reading = await readOnce(cluster, config, pushed);
  // `--brokers` may name another cluster than the one that the database knows by this name.
  if (clusterId !== null && clusterId !== (reading.assessment.clusterId ?? clusterId))
    return readOnce(cluster, config);
  reading.assessment.problems.push(...gaps);
  return reading;
}

async function readWithCauses(cluster: ClusterSettings, config: Config): Promise<Reading> {
  // No verdict rests on a cause, and the pushed positions tell of a database that fails.
  const watched = peekCauses(config.databaseUrl, cluster.name, Date.now()).catch(() => null);
  const [reading, causes] = await Promise.all([readWithPushed(cluster, config), watched]);
  if (causes) addAgentCauses(reading.assessment, causes);
  return reading;
}

export async function readOnce(
  cluster: ClusterSettings,
  { forecast, rules, teams, intervalMs, timeoutMs }: Config,
  { positions, disproved }: Omit<PeekedPositions, 'clusterId'> = {
    positions: [],
    disproved: [],
  },
): Promise<Reading> {
  const startedAt = performance.now();
  const source = withReaders(openClusterSource(cluster), [
    ...configuredSources(cluster),
    pushedSource(async () => positions),
  ]);
  try {
    const policy = { cluster, forecast, rules, teams, retirements: [], intervalMs, once: true };
    const memory = emptyClusterMemory();
    memory.facts.disproved = disproved;
    const assessment = await pollCluster(source, memory, policy, {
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
  const team = chooseTeam(config.teams, options.team);
  const whole = await Promise.all(clusters.map((cluster) => readWithCauses(cluster, config)));
  // The topics of other teams stay, as a team's readers may read them.
  const polls = whole.map((poll) => ({
    ...poll,
    assessment: {
      ...narrowToTeam(team, poll.assessment),
      ...(!options.json && { topics: poll.assessment.topics }),
    },
  }));
  const assessments = polls.map(({ assessment }) => assessment);
  if (options.json) printJson(presentReport(polls, config.teams));
  else if (assessments.some(({ error }) => error === null)) print(formatCheck(assessments));
  for (const { cluster, error } of assessments) {
    if (error !== null) printFailure(clusters.length > 1 ? `${cluster}: ${error}` : error);
  }
  return exitCodeOf(overallStatus(assessments));
}

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { HOUR } from '@tideline/core';
import { startReceiver } from '@tideline/notify/testing';
import {
  type AgentProcess,
  DEFAULT_INTERVAL_MS,
  PARTITIONS_PER_TOPIC,
  pollAndMaintain,
  startSimulatedAgent,
} from '../agent/agent-process';
import { count, type Findings, type Run, seconds } from '../harness/benchmark';
import { median } from '../harness/statistics';
import { FORTY_TEAMS } from './forty-teams';

const START_AT = Date.UTC(2026, 2, 2);
/** By then the groups that fall behind have alerts to route. */
const FIRST_POLL_AT = START_AT + 20 * HOUR;
const WARM_UP_POLLS = 3;
const TIMED_POLLS = 21;
const MOST_ADDED = 0.1;

/** Both have two shared channels, so that only the teams differ. */
function configsFor(url: string): object[] {
  const pair = (owner: string): object[] => [
    { name: `${owner}-chat`, type: 'webhook', url },
    { name: `${owner}-pager`, type: 'webhook', url, pager: true },
  ];
  const rules = [{ name: 'fresh', stalledFor: '10m' }];
  const teams = FORTY_TEAMS.map((team) => ({ ...team, channels: pair(team.name), rules }));
  return [{ channels: pair('ops') }, { channels: pair('ops'), teams }];
}

/** The agents poll in turn, so that whatever else the machine does slows both alike. */
export async function benchTeams({ small, folder, progress }: Run): Promise<Findings> {
  const topics = small ? 100 : 1000;
  const receiver = await startReceiver();
  const agents: { agent: AgentProcess; times: number[] }[] = [];
  try {
    progress('Polling with and without forty teams');
    for (const [index, config] of configsFor(receiver.url).entries()) {
      const file = join(folder, `${index}.yaml`);
      writeFileSync(file, JSON.stringify(config));
      agents.push({
        agent: await startSimulatedAgent(join(folder, `${index}.db`), { topics, startAt: START_AT }, file),
        times: [],
      });
    }
    for (let index = 0; index < WARM_UP_POLLS + TIMED_POLLS; index++) {
      for (const { agent, times } of agents)
        times.push((await pollAndMaintain(agent, FIRST_POLL_AT + index * DEFAULT_INTERVAL_MS)).ms);
    }
  } finally {
    await Promise.all(agents.map(({ agent }) => agent.kill()));
    await receiver.close();
  }
  if (receiver.requests.length === 0) throw new Error('No alert was delivered, so routing was not measured.');
  const [without = Number.NaN, withTeams = Number.NaN] = agents.map(({ times }) =>
    median(times.slice(WARM_UP_POLLS)),
  );
  const added = withTeams / without - 1;
  return {
    rows: [
      {
        work: `A poll of ${count(topics * PARTITIONS_PER_TOPIC)} partitions with forty teams`,
        measured: `${seconds(withTeams)}, ${Math.round(added * 100)}% more`,
        baseline: `${seconds(without)} without`,
        target: `under ${MOST_ADDED * 100}% more`,
        met: added < MOST_ADDED,
      },
    ],
    notes: [
      `The first polls took ${agents.map(({ times }) => seconds(times[0] ?? Number.NaN)).join(' and ')}. The channels got ${receiver.requests.length} messages.`,
    ],
  };
}

// A process of its own, so that its heap does not slow the clients that are timed.
import { DAY, defaultClusterSettings, HOUR } from '@tideline/core';
import { addManyTopics, SimulatedCluster } from '@tideline/lab/simulated';
import { openAgent } from '../../agent/open-agent';
import { serve } from '../../harness/serve';

const CLUSTER = defaultClusterSettings('crowded', ['crowded.example:9092']);
const SUBSCRIPTIONS_PER_TOPIC = 20;

let poll: () => Promise<void>;

const commands = {
  /** Each subscription has one partition, as in the demo's `--scale`. */
  async open(databaseUrl: string, subscriptions: number): Promise<void> {
    const agent = await openAgent(databaseUrl);
    const held = await agent.hold(CLUSTER.name);
    const source = new SimulatedCluster({ startAt: Date.now() - DAY, keepTruth: false, resolutionMs: HOUR });
    addManyTopics(source, {
      topics: subscriptions / SUBSCRIPTIONS_PER_TOPIC,
      partitions: 1,
      groups: subscriptions,
    });
    poll = async () => {
      const at = Date.now();
      source.advanceTo(at);
      const { saveError } = await held.poll({
        source,
        cluster: CLUSTER,
        config: agent.config,
        now: () => at,
      });
      if (saveError !== null) throw new Error(saveError);
    };
  },

  poll: (): Promise<void> => poll(),
};

export type PollerCommands = typeof commands;

serve(commands);

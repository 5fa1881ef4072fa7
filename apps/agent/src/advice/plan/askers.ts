import type { ApiRetentionAnswer, ApiTopic } from '@tideline/api';
import { endpoints } from '@tideline/api';
import type { RetentionProposal } from '@tideline/core';
import { NotFoundError, UserError } from '@tideline/core';
import type { Store, TopicDetail } from '@tideline/store';
import { isStale, staleMessage } from '@tideline/store';
import type { z } from 'zod';
import { apiClient } from '../../cli/api-client';
import { chooseCluster, storedCluster } from '../stored';
import { askRetention, type Terms } from '../what-if';

/** A Tideline that a plan is held against. */
export interface Asker {
  /** Null for a topic that it does not watch. */
  topic(name: string): Promise<Pick<ApiTopic, 'config'> | null>;
  retention(name: string, proposal: RetentionProposal): Promise<ApiRetentionAnswer>;
}

export async function askDatabase(
  store: Store,
  { rules, teams }: Terms,
  clusterName: string | undefined,
): Promise<Asker> {
  const state = await storedCluster(store, clusterName);
  assertReadable(isStale(state, Date.now()) ? staleMessage(state) : state.error);
  const find = (topic: string): Promise<TopicDetail | null> =>
    store.current.topic({ cluster: state.cluster, topic });
  return {
    topic: async (name) => (await find(name))?.topic ?? null,
    async retention(name, proposal) {
      const detail = await find(name);
      if (!detail) throw new UserError(`topic "${name}" has just gone`);
      return askRetention(store, detail, { ...proposal, rules, teams });
    },
  };
}

export async function askServer(
  url: string,
  token: string | undefined,
  clusterName: string | undefined,
): Promise<Asker> {
  const call = apiClient(url, token);

  /** Null for what Tideline does not have. */
  function get<Body>(
    endpoint: { method: 'GET'; path: string; response: z.ZodType<Body> },
    query: object,
  ): Promise<Body | null> {
    return call(endpoint, { query }).catch((error: unknown) => {
      if (error instanceof NotFoundError) return null;
      throw error;
    });
  }

  const clusters = (await get(endpoints.getOverview, {}))?.clusters ?? [];
  const { cluster, error } = chooseCluster(clusters, clusterName);
  assertReadable(error);
  return {
    topic: async (topic) => (await get(endpoints.getTopic, { cluster, topic }))?.topic ?? null,
    async retention(topic, proposal) {
      const answer = await get(endpoints.whatIfRetention, { cluster, topic, ...proposal });
      if (!answer) throw new UserError(`topic "${topic}" has just gone`);
      return answer;
    },
  };
}

/** Else every topic of the plan could pass for a new one. */
function assertReadable(error: string | null): void {
  if (error !== null) throw new UserError(`the plan cannot be checked: ${error}`);
}

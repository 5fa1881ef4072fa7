import type { ApiRetentionAnswer, ApiTopic } from '@tideline/api';
import { API_ROOT, endpoints, errorBody } from '@tideline/api';
import type { RetentionProposal, Rule } from '@tideline/core';
import { MINUTE, UserError } from '@tideline/core';
import { callHttp } from '@tideline/io';
import type { Store, TopicDetail } from '@tideline/store';
import { isStale, staleMessage } from '@tideline/store';
import type { z } from 'zod';
import { describeError } from '../../cli/errors';
import { chooseCluster, storedCluster } from '../stored';
import { askRetention } from '../what-if';

const ANSWER_WITHIN_MS = MINUTE;
const MAX_ANSWER_BYTES = 64 * 1024 * 1024;

/** A Tideline that a plan is held against. */
export interface Asker {
  /** Null for a topic that it does not watch. */
  topic(name: string): Promise<Pick<ApiTopic, 'config'> | null>;
  retention(name: string, proposal: RetentionProposal): Promise<ApiRetentionAnswer>;
}

export async function askDatabase(
  store: Store,
  rules: readonly Rule[],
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
      return askRetention(store, detail, { ...proposal, rules });
    },
  };
}

export async function askServer(
  url: string,
  token: string | undefined,
  clusterName: string | undefined,
): Promise<Asker> {
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new UserError('--url must start with http:// or https://');
  const root = `${url.replace(/(\/api\/v1)?\/*$/, '')}${API_ROOT}`;
  const { origin } = new URL(url);

  /** Null for what Tideline does not have. */
  async function get<Body>(
    endpoint: { path: string; response: z.ZodType<Body> },
    query: object,
  ): Promise<Body | null> {
    const given = Object.entries(query).flatMap(([name, value]): [string, string][] =>
      value === null ? [] : [[name, String(value)]],
    );
    const call = {
      url: new URL(`${root}${endpoint.path}?${new URLSearchParams(given)}`),
      headers: token ? { authorization: `Bearer ${token.trim()}` } : undefined,
      timeoutMs: ANSWER_WITHIN_MS,
    };
    const { status, body } = await callHttp(call, async ({ status, text }) => {
      let json = '';
      for await (const piece of text(MAX_ANSWER_BYTES)) json += piece;
      return { status, body: await new Response(json).json().catch(() => null) };
    }).catch((error: unknown) => {
      throw new UserError(`cannot ask ${origin}: ${describeError(error)}`);
    });
    const refusal = errorBody.safeParse(body).data?.error;
    if (refusal?.code === 'not-found') return null;
    if (refusal)
      throw new UserError(
        `${origin} refused: ${refusal.message}${status === 401 ? ' (give a token in TIDELINE_TOKEN)' : ''}`,
      );
    const { data } = endpoint.response.safeParse(body);
    if (data === undefined)
      throw new UserError(
        `${origin} answered with HTTP ${status}, but not as a Tideline of this version does`,
      );
    return data;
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

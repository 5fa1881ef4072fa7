import type { IncomingMessage, RequestListener } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { ERROR_STATUS, type ErrorCode, type PolledCluster } from '@tideline/api';
import { METRICS_CONTENT_TYPE, renderMetrics } from '@tideline/api/metrics';
import { inChunks, PollCache } from '@tideline/api/serving';
import { nearestClient, refuseMetrics } from '@tideline/config';
import { chooseTeam, describeUnknownTeam, narrowToTeam, UNOWNED } from '@tideline/core';
import type { Store } from '@tideline/store';
import type { Agent } from '../poll/agent';

interface Reply {
  status: number;
  body: readonly (string | Uint8Array)[];
  headers?: Record<string, string>;
}

/** Apart, so that a scrape without partitions never waits behind the database. */
const fromMemory = new PollCache<Uint8Array[]>();
const fromDatabase = new PollCache<Uint8Array[]>();

function success(status: string): Reply {
  return { status: 200, body: [JSON.stringify({ status })] };
}

function failure(code: ErrorCode, message: string): Reply {
  return { status: ERROR_STATUS[code], body: [JSON.stringify({ error: { code, message } })] };
}

async function withPartitions(polls: readonly PolledCluster[], store: Store): Promise<PolledCluster[]> {
  const reports = await Promise.all(polls.map(({ assessment }) => store.current.report(assessment.cluster)));
  return reports.flat().map((assessment) => ({ assessment, pollMs: assessment.durationMs }));
}

async function metrics(
  agent: Agent,
  store: Store,
  { headers, socket }: IncomingMessage,
  query: URLSearchParams,
): Promise<Reply> {
  const { config } = agent;
  const address = nearestClient(socket.remoteAddress, headers['x-forwarded-for'], config.auth.trustedProxies);
  const refusal = refuseMetrics(config, {
    host: headers.host,
    authorization: headers.authorization,
    address,
  });
  if (refusal?.code === 'rate-limited')
    return { ...failure(refusal.code, refusal.message), headers: refusal.headers };
  if (refusal) return failure(refusal.code, refusal.message);
  const partitions = query.get('partitions') === 'true';
  const { teams } = config;
  const name = query.get('team') ?? undefined;
  if (name !== undefined && name !== UNOWNED && !teams.some((team) => team.name === name))
    return failure('bad-request', describeUnknownTeam(teams, name));
  const team = chooseTeam(teams, name);
  const polls = agent.latestPolls();
  // Partitions come from the database, which a poll may reach late.
  const sources = [
    ...polls.map(({ assessment }) => assessment),
    ...(partitions ? await store.current.clusters() : []),
  ];
  const inputs = sources.map(({ cluster, sampledAt }) => [cluster, sampledAt]);
  const body = await (partitions ? fromDatabase : fromMemory).get(
    `metrics ${name ?? ''}`,
    [inputs, teams],
    async () => {
      const whole = partitions ? await withPartitions(polls, store) : polls;
      const own = whole.map((poll) => ({ ...poll, assessment: narrowToTeam(team, poll.assessment) }));
      return [...inChunks(renderMetrics(own, { partitions, teams }))];
    },
  );
  return { status: 200, body, headers: { 'content-type': METRICS_CONTENT_TYPE } };
}

async function route(agent: Agent | null, store: Store, request: IncomingMessage): Promise<Reply> {
  const [path, query] = (request.url ?? '').split('?');
  if (request.method !== 'GET' && request.method !== 'HEAD') {
    return failure('method-not-allowed', 'an agent answers only GET');
  }
  if (path === '/healthz') return success('ok');
  if (!agent) return failure('unavailable', 'the agent is starting');
  if (path === '/readyz') return store.ping().then(() => success('ready'));
  if (path === '/metrics') return metrics(agent, store, request, new URLSearchParams(query));
  return failure(
    'not-found',
    'an agent serves /healthz, /readyz and /metrics; the dashboard is `tideline web`',
  );
}

/** What a lone agent serves. Its metrics go on while the database is down, except those per partition. */
export function monitoringRoutes(agent: () => Agent | null, store: Store): RequestListener {
  return async (request, response) => {
    // Anyone may ask, so the reason is left to the poll loop's log.
    const reply = await route(agent(), store, request).catch(() =>
      failure('unavailable', 'the database does not answer'),
    );
    const headers = { 'content-type': 'application/json', 'cache-control': 'no-store', ...reply.headers };
    // It fails only when the client hangs up.
    await pipeline(reply.body, response.writeHead(reply.status, headers)).catch(() => {});
  };
}

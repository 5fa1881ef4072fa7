import { METRICS_CONTENT_TYPE, renderMetrics, renderStoredHealth } from '@tideline/api/metrics';
import { inChunks } from '@tideline/api/serving';
import { chooseTeam, isOfTeam, ownerOf } from '@tideline/core';
import { authorize } from './access/identity';
import { streamed } from './http/respond';
import { guardedRoute } from './http/route';
import { renderedOnce } from './reads/rendered-once';

export const answerMetrics = guardedRoute(async (request, context) => {
  await authorize(request, context, 'viewer');
  const { store } = context;
  const { teams } = context.config;
  const query = new URL(request.url).searchParams;
  const partitions = query.get('partitions') === 'true';
  const team = chooseTeam(teams, query.get('team') ?? undefined);
  // All but the first change between polls, and so are read for each request.
  const [polls, size, alerts, channels] = await Promise.all([
    renderedOnce(context, { name: 'metrics', partitions, team }, (clusters) =>
      renderMetrics(clusters, { partitions, teams }),
    ),
    store.size(),
    store.alerts.firingNames(),
    store.alerts.channels(),
  ]);
  const firingAlerts = alerts
    .filter((alert) => isOfTeam(team, alert))
    .map((alert) => ({ ...alert, team: ownerOf(teams, alert) }));
  const health = renderStoredHealth({ databaseBytes: size.bytes, firingAlerts, channels });
  // Next would compress the same megabytes again for each scrape, and cannot be given them compressed.
  const headers = { 'content-type': METRICS_CONTENT_TYPE, 'cache-control': 'no-transform' };
  return streamed([...polls, ...inChunks(health)], headers);
});

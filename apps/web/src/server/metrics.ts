import { METRICS_CONTENT_TYPE, renderMetrics, renderStoredHealth } from '@tideline/api/metrics';
import { inChunks } from '@tideline/api/serving';
import { authorize } from './access/identity';
import { streamed } from './http/respond';
import { guardedRoute } from './http/route';
import { renderedOnce } from './reads/rendered-once';

export const answerMetrics = guardedRoute(async (request, context) => {
  await authorize(request, context, 'viewer');
  const { store } = context;
  const partitions = new URL(request.url).searchParams.get('partitions') === 'true';
  // All but the first change between polls, and so are read for each request.
  const [polls, size, alerts, channels] = await Promise.all([
    renderedOnce(context, { name: 'metrics', partitions }, (clusters) =>
      renderMetrics(clusters, { partitions }),
    ),
    store.size(),
    store.alerts.counts({}),
    store.alerts.channels(),
  ]);
  const firingAlerts = alerts.filter(({ state }) => state === 'firing');
  const health = renderStoredHealth({ databaseBytes: size.bytes, firingAlerts, channels });
  // Next would compress the same megabytes again for each scrape, and cannot be given them compressed.
  const headers = { 'content-type': METRICS_CONTENT_TYPE, 'cache-control': 'no-transform' };
  return streamed([...polls, ...inChunks(health)], headers);
});

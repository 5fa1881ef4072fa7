import { METRICS_CONTENT_TYPE, renderMetrics, renderStoredHealth } from '@tideline/api/metrics';
import { authorize } from './access/identity';
import { respondWithPolls } from './http/poll-response';
import { guardedRoute } from './http/route';

export const answerMetrics = guardedRoute(async (request, context) => {
  await authorize(request, context, 'viewer');
  const { store } = context;
  const partitions = new URL(request.url).searchParams.get('partitions') === 'true';
  const [size, alerts, channels] = await Promise.all([
    store.size(),
    store.alerts.counts({}),
    store.alerts.channels(),
  ]);
  const firingAlerts = alerts.filter(({ state }) => state === 'firing');
  return respondWithPolls(request, context, {
    name: 'metrics',
    contentType: METRICS_CONTENT_TYPE,
    partitions,
    render: (clusters) => renderMetrics(clusters, { partitions }),
    ending: [...renderStoredHealth({ databaseBytes: size.bytes, firingAlerts, channels })].join(''),
  });
});

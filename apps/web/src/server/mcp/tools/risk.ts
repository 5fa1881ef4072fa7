import { type ApiResponse, endpoints } from '@tideline/api';
import { formatCount, STATUSES } from '@tideline/core';
import { z } from 'zod';
import { ask } from '../ask';
import { tool } from '../tool';

const { query, response } = endpoints.listSubscriptions;

const row = response.shape.subscriptions.element.pick({
  cluster: true,
  group: true,
  topic: true,
  team: true,
  readerType: true,
  status: true,
  reason: true,
  activity: true,
  cause: true,
  headroomSeconds: true,
  timeToLossSeconds: true,
  earliestLossAt: true,
  lag: true,
  lagSeconds: true,
  lost: true,
  stalledSince: true,
  staleSince: true,
  dormant: true,
  acknowledged: true,
  silenced: true,
});

const overview = endpoints.getOverview.response.pick({
  verdict: true,
  stalled: true,
  retired: true,
  openAlerts: true,
  openLosses: true,
  failingChannels: true,
});

function summarize(
  { counts }: ApiResponse<'listSubscriptions'>,
  { stalled, openAlerts }: z.infer<typeof overview>,
): string {
  const present = STATUSES.filter((status) => counts[status] > 0);
  if (present.length === 0) return 'No subscription that Tideline watches matches, so nothing was checked.';
  const byStatus = present.map((status) => `${counts[status]} ${status}`).join(', ');
  const signs = [
    ...(openAlerts > 0 ? [formatCount(openAlerts, 'firing alert')] : []),
    ...(stalled > 0 ? [`${formatCount(stalled, 'stalled subscription')} counted as ok`] : []),
  ];
  return `Subscriptions by status: ${byStatus}.${signs.length > 0 ? ` The overview has ${signs.join(' and ')}.` : ''}`;
}

export const whoIsAtRisk = tool({
  title: 'Who is at risk?',
  description:
    'Lists readers with their status and time left, those that can still be saved first. All filters are optional. Retired readers are left out.',
  input: query.pick({
    cluster: true,
    team: true,
    group: true,
    topic: true,
    q: true,
    status: true,
    cursor: true,
  }),
  result: response.extend({
    subscriptions: z.array(row),
    overview: overview.describe('Under no filter but `cluster` and `team`'),
  }),
  async answer(asker, input, limit) {
    const page = { retired: false, sort: 'urgency', limit, offset: 0, format: 'json' } as const;
    const [list, overview] = await Promise.all([
      ask(asker, 'listSubscriptions', { ...input, ...page }),
      ask(asker, 'getOverview', { cluster: input.cluster, team: input.team }),
    ]);
    return { summary: summarize(list, overview), result: { ...list, overview } };
  },
});

import type { GroupSpec, SimulatedClusterOptions, TopicSpec } from '@tideline/lab/simulated';
import { HOUR, MINUTE, type Notification, type Route } from '../index';
import { SimulatedWatch } from './simulated-watch';

/** A window of an hour: a reader is warned of with 30 minutes left, and critical with 12. */
export const AN_HOUR = { retentionMs: HOUR, segmentMs: 10 * MINUTE };

const CHANNELS = [
  { name: 'chat', type: 'slack', pager: false },
  { name: 'pager', type: 'pagerduty', pager: true },
] as const;

/** A watch whose alerts go to a chat and a pager. */
export class PagedWatch extends SimulatedWatch {
  constructor(cluster: Partial<SimulatedClusterOptions> = {}) {
    super(cluster, { alerting: { channels: CHANNELS } });
  }

  /** Gives the matching alerts to a pager of their own, and the others to the usual one. */
  splitPagers(usual: Route['match'], other: Route['match']): void {
    const route = { severities: null, kinds: null };
    this.options.alerting = {
      channels: [...CHANNELS, { name: 'other pager', type: 'pagerduty', pager: true }],
      routes: [
        { ...route, channels: ['pager'], match: usual },
        { ...route, channels: ['other pager'], match: other },
      ],
    };
  }

  get pages(): Notification[] {
    return this.sent.filter(({ channel, reason }) => channel !== 'chat' && reason === 'firing');
  }

  get messages(): Notification[] {
    return this.sent.filter(({ channel }) => channel === 'chat');
  }
}

/** Group `billing` on topic `orders`, which has a window of an hour and ten records a second. */
export function stage(
  topic: Partial<TopicSpec> = {},
  group: Partial<GroupSpec> = {},
  cluster: Partial<SimulatedClusterOptions> = {},
) {
  const watch = new PagedWatch(cluster);
  const orders = watch.cluster.addTopic({ name: 'orders', writeRate: 10, ...AN_HOUR, ...topic });
  const billing = watch.cluster.addGroup({ id: 'billing', topics: ['orders'], ...group });
  return { watch, orders, billing, now: () => watch.subscription('billing') };
}

/** Each message as its alerts, such as `billing stalled`, `billing critical` or `billing mitigated`. */
export function gists(notifications: readonly Notification[]): string[] {
  return notifications.map(({ alerts }) =>
    alerts
      .map(
        ({ group, kind, severity, resolution }) =>
          `${group} ${resolution ?? (kind === 'reader-stalled' ? 'stalled' : severity)}`,
      )
      .join(', '),
  );
}

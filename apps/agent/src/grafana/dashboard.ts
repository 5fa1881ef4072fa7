import { mayHideReaders, PROBLEM_KINDS, type Status } from '@tideline/core';
import { type Page, pageLink } from './links';
import { chart, count, deadlineTable, laidOut, type Panel, row, STATUS_COLORS } from './panels';
import { chosen, variables } from './variables';

const SUBSCRIPTION: Page = { path: '/subscription', labels: ['cluster', 'group', 'topic'] };
const TOPIC: Page = { path: '/topic', labels: ['cluster', 'topic'] };
const STORAGE: Page = { path: '/storage', labels: ['cluster'] };
const STATUS: Page = { path: '/status', labels: ['cluster'] };

const MOST_LINES = 20;

const KEY = '(cluster, group, topic)';
const READERS = chosen('cluster', 'team', 'group', 'topic');
const CLUSTERS = chosen('cluster');

// Each query aggregates by Tideline's own labels, so a series that two servers give counts once.

function statusCount(status: Status, title: string, description: string): Panel {
  return count({
    title,
    description,
    expr: `sum(max by ${KEY} (tideline_subscription_status{${READERS}, status="${status}"}))`,
    color: STATUS_COLORS[status],
    link: pageLink('Open in Tideline', '/', [`status=${status}`]),
  });
}

const NOT_OK = `(max by (cluster, team, group, topic, status) (tideline_subscription_status{${READERS}, status!="ok"}) == 1)`;
const CAUSES = `topk by ${KEY} (1, tideline_subscription_cause{${READERS}})`;
const EXPLAINED = `(${NOT_OK} * on ${KEY} group_left (cause) ${CAUSES} or on ${KEY} ${NOT_OK})`;
const TIME_LEFT = `min by ${KEY} (tideline_subscription_headroom_seconds{${READERS}})`;

const PRESENT = [
  statusCount('lost', 'Lost data', 'Subscriptions whose unread records have been deleted.'),
  statusCount('critical', 'Critical', 'Subscriptions that are about to lose unread records.'),
  statusCount('warning', 'Warning', 'Subscriptions that are under their warning line.'),
  statusCount('unknown', 'Unknown', 'Subscriptions that Tideline cannot judge. They may be at risk.'),
  count({
    title: 'Clusters not read',
    description:
      'No agent polls them, or the latest poll read nothing. Their other figures are old or missing.',
    expr: `sum(1 - max by (cluster) (tideline_cluster_up{${CLUSTERS}}))`,
    color: STATUS_COLORS.critical,
    link: pageLink('Open in Tideline', '/status'),
  }),
  count({
    title: 'Blind spots',
    description: 'Parts of the clusters that could not be read, and may hide readers at risk.',
    expr: `sum(max by (cluster, kind) (tideline_cluster_problems{${CLUSTERS}, kind=~"${PROBLEM_KINDS.filter(mayHideReaders).join('|')}"}))`,
    color: STATUS_COLORS.unknown,
    link: pageLink('Open in Tideline', '/status'),
  }),
  deadlineTable({
    title: 'Subscriptions that are not ok',
    description: 'Time left is how long until unread records can be deleted, if the group stops now.',
    // One whose time left is not known must keep its row.
    expr: `sort(${EXPLAINED} * on ${KEY} group_left () ${TIME_LEFT} or on ${KEY} ${EXPLAINED} * NaN)`,
    columns: ['status', 'group', 'topic', 'Value', 'cause', 'team', 'cluster'],
    links: { group: SUBSCRIPTION, topic: TOPIC },
  }),
];

function readerChart(title: string, metric: string, unit: string, what: string): Panel {
  return chart({
    title,
    description: `${what} The ${MOST_LINES} highest at each moment.`,
    expr: `topk(${MOST_LINES}, max by ${KEY} (tideline_subscription_${metric}{${READERS}}))`,
    unit,
    page: SUBSCRIPTION,
  });
}

const SUBSCRIPTIONS = [
  chart({
    title: 'Time left',
    description: `Until unread records can be deleted, if the group stops. The ${MOST_LINES} lowest at each moment.`,
    expr: `bottomk(${MOST_LINES}, ${TIME_LEFT})`,
    unit: 's',
    page: SUBSCRIPTION,
  }),
  readerChart(
    'Retention used',
    'retention_used_ratio',
    'percentunit',
    'Records can be deleted from 100% on.',
  ),
  readerChart('Lag age', 'lag_seconds', 's', 'The age of the oldest unread record.'),
  readerChart('Lag', 'lag_offsets', 'short', 'Unread offsets that still exist.'),
  readerChart(
    'Lost offsets',
    'lost_offsets',
    'short',
    'Back to 0 once the commits are inside the log again.',
  ),
  chart({
    title: 'Subscriptions by status',
    description: 'Those that are not ok.',
    expr: `sum by (cluster, status) (max by (cluster, group, topic, status) (tideline_subscription_status{${READERS}, status!="ok"}))`,
    unit: 'short',
    page: { path: '/', labels: ['cluster', 'status'] },
  }),
];

function topicChart(title: string, metric: string, unit: string, what: string): Panel {
  return chart({
    title,
    description: `${what} The ${MOST_LINES} highest at each moment. Team means the topic's owner, and Group does not apply.`,
    expr: `topk(${MOST_LINES}, max by (cluster, topic) (tideline_topic_${metric}{${chosen('cluster', 'team', 'topic')}}))`,
    unit,
    page: TOPIC,
  });
}

const TOPICS_AND_DISKS = [
  topicChart('Topic size on disk', 'disk_bytes', 'bytes', 'Every replica.'),
  topicChart('Write rate', 'write_bytes_per_second', 'binBps', 'Of one copy.'),
  topicChart('Segments', 'segments', 'short', 'Of one copy; counted or estimated.'),
  chart({
    title: 'Volume used',
    description: 'Of the chosen clusters.',
    expr: `max by (cluster, broker, path) (1 - tideline_volume_free_bytes{${CLUSTERS}} / tideline_volume_size_bytes{${CLUSTERS}})`,
    unit: 'percentunit',
    page: STORAGE,
    legend: ['cluster', 'broker', 'path'],
  }),
];

const OWN_HEALTH = [
  chart({
    title: 'Firing alerts',
    description: "Tideline's own, of the chosen clusters and teams. A lone agent does not serve them.",
    expr: `sum by (cluster, severity) (max by (cluster, team, kind, severity) (tideline_alerts_firing{${chosen('cluster', 'team')}}))`,
    unit: 'short',
    page: { path: '/alerts', labels: ['cluster', 'severity'] },
  }),
  chart({
    title: 'Failing channels',
    description: '1 while deliveries to a channel fail. A lone agent does not serve this.',
    expr: '1 - min by (channel) (tideline_channel_up)',
    unit: 'short',
    page: { path: '/status', labels: [] },
    legend: ['channel'],
  }),
  chart({
    title: 'Age of the latest poll',
    description: 'It keeps rising when no agent is polling.',
    expr: `time() - max by (cluster) (tideline_cluster_last_poll_timestamp_seconds{${CLUSTERS}})`,
    unit: 's',
    page: STATUS,
  }),
  chart({
    title: 'Poll duration',
    description: 'To read, assess and save.',
    expr: `max by (cluster) (tideline_cluster_poll_duration_seconds{${CLUSTERS}})`,
    unit: 's',
    page: STATUS,
  }),
];

/** Grafana's schema requires these of a dashboard's link. */
const PLAIN_LINK = {
  icon: 'external link',
  tooltip: '',
  tags: [],
  asDropdown: false,
  includeVars: false,
  keepTime: false,
};

/** In Grafana's JSON model, for import or provisioning. */
export function grafanaDashboard(tidelineUrl: string): object {
  const pages = { Overview: '/', Alerts: '/alerts', Losses: '/losses', Storage: '/storage' };
  return {
    uid: 'tideline',
    title: 'Tideline: Kafka retention',
    description: 'Which readers will lose unread records to retention, and when.',
    tags: ['kafka', 'tideline'],
    schemaVersion: 39,
    editable: true,
    // One crosshair across the charts.
    graphTooltip: 1,
    time: { from: 'now-6h', to: 'now' },
    refresh: '1m',
    links: Object.entries(pages).map(([title, path]) => ({
      type: 'link',
      ...pageLink(title, path),
      ...PLAIN_LINK,
    })),
    templating: { list: variables(tidelineUrl) },
    panels: laidOut([
      ...PRESENT,
      row('Subscriptions'),
      ...SUBSCRIPTIONS,
      row('Topics and disks'),
      ...TOPICS_AND_DISKS,
      row("Alerts and Tideline's own health"),
      ...OWN_HEALTH,
    ]),
  };
}

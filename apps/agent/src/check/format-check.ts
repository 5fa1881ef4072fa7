import {
  type ClusterAssessment,
  compareByTimeLeft,
  formatDuration,
  notCheckedClause,
  notCheckedIn,
  printable,
  STATUSES,
  type SubscriptionAssessment,
  type SubscriptionInContext,
  summarizeSubscription,
  URGENCIES,
  urgencyOf,
} from '@tideline/core';
import { type Column, formatTable, known } from '../cli/terminal';
import { overallStatus } from './verdict';

const MOST_EXPLAINED = 10;

const CLUSTER_COLUMN: Column<SubscriptionInContext> = {
  title: 'CLUSTER',
  cell: (row) => row.cluster.cluster,
};

const COLUMNS: Column<SubscriptionInContext>[] = [
  { title: 'GROUP', cell: ({ subscription }) => subscription.group },
  { title: 'TOPIC', cell: ({ subscription }) => subscription.topic },
  { title: 'STATUS', cell: ({ subscription }) => subscription.status },
  {
    title: 'TIME LEFT',
    align: 'right',
    cell: ({ subscription }) => known(subscription.headroomMs, formatDuration),
  },
  { title: 'LIMIT', cell: ({ subscription }) => subscription.limit },
  {
    title: 'USED',
    align: 'right',
    cell: ({ subscription }) => known(subscription.retentionUsed, (used) => `${Math.round(used * 100)}%`),
  },
  { title: 'LAG', align: 'right', cell: ({ subscription }) => known(subscription.lag, String) },
  {
    title: 'LAG AGE',
    align: 'right',
    cell: ({ subscription }) => known(subscription.lagAgeMs, formatDuration),
  },
  { title: 'LOST', align: 'right', cell: ({ subscription }) => known(subscription.lost, String) },
  { title: 'ACTIVITY', cell: ({ subscription }) => subscription.activity },
];

const DOUBTS = { markers: 'may be only markers', 'no-commit': 'partition without a commit' } as const;

function caveatsOf({ sizeLimitChecked, sizeLimitObserved, doubt }: SubscriptionAssessment): string {
  return [
    !sizeLimitChecked && 'size limit not checked',
    sizeLimitObserved && 'size limit as observed',
    doubt && DOUBTS[doubt],
  ]
    .filter(Boolean)
    .join(', ');
}

const NOTE_COLUMN: Column<SubscriptionInContext> = {
  title: 'NOTE',
  cell: ({ subscription }) => caveatsOf(subscription) || null,
};

function rowsOf(cluster: ClusterAssessment): SubscriptionInContext[] {
  const topics = new Map(cluster.topics.map((topic) => [topic.topic, topic]));
  return cluster.subscriptions.flatMap((subscription) => {
    const topic = topics.get(subscription.topic);
    return topic ? [{ cluster, topic, subscription }] : [];
  });
}

function headline(assessments: readonly ClusterAssessment[], rows: readonly SubscriptionInContext[]): string {
  const parts = STATUSES.flatMap((status) => {
    const count = rows.filter(({ subscription }) => subscription.status === status).length;
    return count > 0 ? [`${count} ${status}`] : [];
  });
  const unread = assessments.filter(({ error }) => error !== null).map(({ cluster }) => cluster);
  if (unread.length > 0) parts.push(`could not read ${unread.join(', ')}`);
  const detail = parts.join(', ') || 'no group with commits on a watched topic was found';
  const notChecked = notCheckedClause(notCheckedIn(assessments));
  return printable(`${overallStatus(assessments).toUpperCase()}: ${detail}${notChecked}`);
}

/** Only the first few are explained, and those should be the ones that can still be saved. */
function compareByUrgency(
  { subscription: a }: SubscriptionInContext,
  { subscription: b }: SubscriptionInContext,
): number {
  return URGENCIES.indexOf(urgencyOf(a)) - URGENCIES.indexOf(urgencyOf(b)) || compareByTimeLeft(a, b);
}

function explain(context: SubscriptionInContext): string[] {
  const { cause } = context.subscription;
  return [
    summarizeSubscription(context),
    ...(cause ? [`  Why: ${cause.summary}`, `  Next step: ${cause.nextStep}`] : []),
  ];
}

/** The first line stands alone, because monitoring systems show no more. */
export function formatCheck(assessments: readonly ClusterAssessment[]): string {
  const rows = assessments.flatMap(rowsOf).sort(compareByUrgency);
  const several = assessments.length > 1;
  const explanations = rows
    .filter(({ subscription }) => subscription.status !== 'ok' || subscription.cause)
    .slice(0, MOST_EXPLAINED)
    .flatMap(explain);
  const notes = assessments.flatMap(({ cluster, problems }) =>
    problems.map(({ message }) => `Note${several ? ` (${cluster})` : ''}: ${message}`),
  );
  const columns = [
    ...(several ? [CLUSTER_COLUMN] : []),
    ...COLUMNS,
    ...(rows.some(({ subscription }) => caveatsOf(subscription)) ? [NOTE_COLUMN] : []),
  ];
  return [
    headline(assessments, rows),
    rows.length > 0 ? formatTable(columns, rows) : '',
    explanations.map(printable).join('\n'),
    notes.map(printable).join('\n'),
  ]
    .filter(Boolean)
    .join('\n\n');
}

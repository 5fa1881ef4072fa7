import { compareDiskCosts } from '../../advice/disk-cost';
import type { DiskCost, Remedy, RetentionCut } from '../../model/advice';
import type { Activity } from '../../model/subscription';
import { formatBytes } from '../../text/bytes';
import { formatDuration, formatInstant } from '../../text/duration';
import { printable, shortName } from '../../text/printable';
import { hasPresentCause, type Severity } from '../alert';
import { KINDS } from '../kinds';
import type { Notification, NotifiedAlert, ReportDigest } from '../notification';
import { headlineOf } from './title';

/** A message for people, in plain text that each channel lays out and escapes in its own way. */
export interface Message {
  title: string;
  /** A report is `neutral`: it is no alarm, and no all-clear. */
  tone: Severity | 'calm' | 'neutral';
  link: string | null;
  /** Worst first. */
  items: MessageItem[];
  /** How many alerts the message stands for; more than `items` in a large one. */
  total: number;
  /** Takes the place of the items. */
  report?: ReportDigest;
}

export interface MessageItem {
  headline: string;
  summary: string;
  /** For where the item gets only a line. */
  cause: string | null;
  facts: { label: string; value: string }[];
  actions: { purpose: string; command: string }[];
  links: { label: string; url: string }[];
  /** A line for each idle reader that this page names. */
  roll: string[];
}

const TEST_ITEM: MessageItem = {
  headline: 'Test',
  summary: 'This channel works. Nothing is wrong.',
  cause: null,
  facts: [],
  actions: [],
  links: [],
  roll: [],
};

const KEEP_OR_RETIRE =
  'It was never seen alive, so nobody is paged for it. To keep it, start its consumer or give it a rule with pageDormant. Otherwise retire it.';

export function messageOf({ title, link, alerts, alertIds, reason, report }: Notification): Message {
  if (report) return { title, tone: 'neutral', link, items: [], total: 0, report };
  if (reason === 'test') return { title, tone: 'calm', link, items: [TEST_ITEM], total: 1 };
  const tone = reason === 'resolved' ? 'calm' : (alerts[0]?.severity ?? 'calm');
  return { title, tone, link, items: alerts.map(itemOf), total: alertIds.length };
}

export function itemOf(alert: NotifiedAlert): MessageItem {
  const headline = headlineOf(alert);
  const links = [
    ...(alert.link ? [{ label: 'Open in Tideline', url: alert.link }] : []),
    ...(alert.runbookUrl ? [{ label: 'Runbook', url: alert.runbookUrl }] : []),
  ];
  if (alert.resolution) {
    const lasted = formatDuration((alert.resolvedAt ?? 0) - alert.activeAt);
    const summary = printable([alert.ending, `The alert lasted ${lasted}.`, ...whyOf(alert)].join(' '));
    return { headline, summary, cause: null, facts: [], actions: [], links, roll: [] };
  }
  const { remedy, cuts, undoCommand } = alert;
  const actions = [
    ...(remedy ? [remedyAction(remedy)] : []),
    ...(remedy?.repositoryLines
      ? [{ purpose: 'Change these lines in the repository too.', command: remedy.repositoryLines }]
      : []),
    ...cuts.map(cutAction),
    ...(undoCommand
      ? [
          {
            purpose: 'To undo it. If time has passed, look at `tideline raises` first.',
            command: undoCommand,
          },
        ]
      : []),
  ];
  const { group, summary } = alert;
  const shortened = group ? summary.replace(group, () => shortName(group)) : summary;
  const advice = alert.quietReason === 'dormant' ? ` ${KEEP_OR_RETIRE}` : '';
  const roll = alert.idleReaders.map(
    (idle) =>
      `${shortName(idle.group)} on ${idle.topic}: can lose data from ${formatInstant(idle.deadlineAt)}`,
  );
  return {
    headline,
    summary: printable([shortened, ...whyOf(alert)].join(' ')) + advice,
    cause: alert.cause && hasPresentCause(alert) ? printable(alert.cause.summary) : null,
    facts: factsOf(alert),
    actions,
    links,
    roll,
  };
}

function whyOf(alert: NotifiedAlert): string[] {
  const { cause, causeSeenAt } = alert;
  if (!cause || causeSeenAt === null) return [];
  return [
    `${hasPresentCause(alert) ? 'Why' : `Why, as last seen at ${formatInstant(causeSeenAt)}`}: ${cause.summary}`,
  ];
}

const ACTIVITY_WORDS: Record<Activity, string> = {
  stopped: 'stopped: no members, no progress',
  stalled: 'stalled: no progress',
  'falling-behind': 'slow: reading, but falling behind',
  rewound: 'rewound',
  unknown: 'pace not known yet',
  'keeping-up': 'keeping up',
  'caught-up': 'caught up',
};

function factsOf(alert: NotifiedAlert): MessageItem['facts'] {
  const { deadlineAt, expectedAt, activity, lag } = alert;
  const facts: [string, string | null][] = [
    ['Next step', hasPresentCause(alert) ? (alert.cause?.nextStep ?? null) : null],
    [KINDS[alert.kind].deadlineLabel ?? 'Deadline', deadlineAt === null ? null : formatInstant(deadlineAt)],
    ['Expected loss', expectedAt === null ? null : formatInstant(expectedAt)],
    ['Limit', alert.limit],
    ['Consumer', activity && `${ACTIVITY_WORDS[activity]}${alert.dormant ? ' (dormant)' : ''}`],
    ['Unread records', lag && BigInt(lag).toLocaleString('en-US')],
    [
      'Silence',
      alert.brokenSilenceIds.length > 0 ? 'broken: this cannot wait until the planned work ends' : null,
    ],
    ...Object.entries(alert.labels),
  ];
  return facts.flatMap(([label, value]) => (value ? { label, value: printable(value) } : []));
}

function remedyAction({ buysMs, changes, diskCost, command, notes }: Remedy): MessageItem['actions'][number] {
  const settings = changes.map(({ setting }) => setting).join(' and ');
  return {
    purpose: [`To buy ${formatDuration(buysMs)}, raise ${settings}.`, describeCost(diskCost), ...notes].join(
      ' ',
    ),
    command,
  };
}

function describeCost(costs: DiskCost[] | null): string {
  const [tightest] = (costs ?? []).toSorted(compareDiskCosts);
  if (!tightest) return 'The disk cost is not known.';
  const { broker, extraBytes, freeBytes, fits } = tightest;
  const free = freeBytes === null ? 'free space not known' : `${formatBytes(freeBytes)} free`;
  const cost = `${formatBytes(extraBytes)} more on broker ${broker} (${free})`;
  return fits === false ? `It does NOT fit on disk: ${cost}.` : `Disk cost: up to ${cost}.`;
}

function cutAction({
  topic,
  retentionMs,
  bytesSaved,
  command,
}: RetentionCut): MessageItem['actions'][number] {
  const saving = bytesSaved === null ? '' : ` frees ${formatBytes(bytesSaved)} across its replicas, and`;
  return {
    purpose: `Cutting ${topic} to ${formatDuration(retentionMs)}${saving} deletes no unread data.`,
    command,
  };
}

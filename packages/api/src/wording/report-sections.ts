import {
  formatBytes,
  formatCount,
  formatMoney,
  notCheckedClause,
  printable,
  shortName,
} from '@tideline/core';
import type { ApiWeeklyReport } from '../shapes/weekly-report';
import {
  describeFill,
  describeMissing,
  describeSeconds,
  describeSurvival,
  describeWithheld,
  NOT_KNOWN,
} from './review';

export interface ReportRow {
  /** The first names the row's subject. */
  cells: string[];
  /** The same in one line, for a message. */
  line: string;
  page: { path: string; params: Record<string, string> };
  command?: string;
}

/** In plain text, which the page, the Markdown and the messages each lay out in their own way. */
export interface ReportSection {
  heading: string;
  note: string;
  columns: string[];
  rows: ReportRow[];
  /** More than `rows` where the list is cut short. */
  total: number;
}

interface Names {
  cluster: string;
  group?: string;
  topic: string;
}

const bytes = (amount: number | null): string => (amount === null ? NOT_KNOWN : formatBytes(amount));
const signed = (amount: number | null): string => `${(amount ?? 0) > 0 ? '+' : ''}${bytes(amount)}`;
const perMonth = (amount: number | null): string =>
  amount === null ? '' : ` (${formatMoney(Math.abs(amount))} a month)`;
const sentences = (...parts: (string | false)[]): string => parts.filter(Boolean).join(' ');
const minuteOf = (instant: string): string => instant.slice(0, 16).replace('T', ' ');

function nameOf({ clusters }: ApiWeeklyReport, { cluster, group, topic }: Names): string {
  const name = group === undefined ? shortName(topic) : `${shortName(group)} on ${shortName(topic)}`;
  return clusters.length > 1 ? `${name} [${cluster}]` : name;
}

function pageOf({ from, to }: ApiWeeklyReport, { cluster, group, topic }: Names): ReportRow['page'] {
  const params = { cluster, topic, from: String(Date.parse(from)), to: String(Date.parse(to)) };
  return group === undefined
    ? { path: '/topic', params }
    : { path: '/subscription', params: { ...params, group } };
}

/** Rows whose first cell, and whose line, begin with the subject's name. */
function rowsOf<Item extends Names>(
  report: ApiWeeklyReport,
  { items, total }: { items: Item[]; total: number },
  describe: (item: Item) => Pick<ReportRow, 'cells' | 'line'> & Partial<ReportRow>,
): Pick<ReportSection, 'rows' | 'total'> {
  const rows = items.map((item) => {
    const { cells, line, ...rest } = describe(item);
    const name = nameOf(report, item);
    return { page: pageOf(report, item), ...rest, cells: [name, ...cells], line: `${name}: ${line}` };
  });
  return { rows, total };
}

function losses(report: ApiWeeklyReport): ReportSection {
  const { total, opened } = report.losses;
  return {
    heading: 'Losses',
    note:
      total === 0
        ? 'None was seen.'
        : sentences(
            `${opened} began in this period.`,
            total > opened && `${total - opened} began earlier, and grew.`,
          ),
    columns: ['Reader', 'Began (UTC)', 'Certainty', 'Offsets lost'],
    ...rowsOf(report, report.losses, ({ id, openedAt, certainty, lost }) => ({
      cells: [minuteOf(openedAt), certainty, BigInt(lost).toLocaleString('en-US')],
      line: `${certainty === 'certain' ? 'lost' : 'may have lost'} ${formatCount(lost, 'offset')}, from ${minuteOf(openedAt)} UTC`,
      page: { path: '/losses', params: { id } },
    })),
  };
}

function nearMisses(report: ApiWeeklyReport): ReportSection {
  return {
    heading: 'Near misses',
    note: report.nearMisses.total === 0 ? 'None was seen.' : 'They were critical, and lost nothing.',
    columns: ['Reader', 'Day (UTC)', 'Least time left'],
    ...rowsOf(report, report.nearMisses, ({ from, leastHeadroomSeconds }) => ({
      cells: [from.slice(0, 10), describeSeconds(leastHeadroomSeconds)],
      line: `down to ${describeSeconds(leastHeadroomSeconds)} on ${from.slice(0, 10)}`,
    })),
  };
}

function weakestReaders(report: ApiWeeklyReport): ReportSection {
  return {
    heading: 'Weakest readers',
    note:
      report.outages.readers === 0
        ? 'No reader is known.'
        : 'How long each could stop from now. A weekend is 62 hours.',
    columns: ['Reader', 'Survives', 'A weekend'],
    ...rowsOf(report, report.weakestReaders, (reader) => ({
      cells: [describeSurvival(reader), reader.survivesWeekend],
      line: describeSurvival(reader),
    })),
  };
}

function growth(report: ApiWeeklyReport): ReportSection {
  const { topics, diskBytes, costPerMonth, growthBytes } = report.storage;
  return {
    heading: 'Growth',
    note: sentences(
      `Disk of ${formatCount(topics, 'topic')}, with every replica: ${bytes(diskBytes)}${perMonth(costPerMonth)}.`,
      `Growth of one copy: ${signed(growthBytes)}.`,
      describeMissing(report.storage),
    ),
    columns: ['Topic', 'Size', 'Growth'],
    ...rowsOf(report, report.growth, (topic) => ({
      cells: [bytes(topic.sizeBytes), signed(topic.growthBytes)],
      line: `${signed(topic.growthBytes)}, to ${bytes(topic.sizeBytes)}`,
    })),
  };
}

function volumes({ clusters }: ApiWeeklyReport): ReportSection {
  return {
    heading: 'When a volume fills',
    note: 'At the trend of the last four weeks.',
    columns: ['Cluster', 'Broker', 'Trend a day', 'Full'],
    rows: clusters.map((one) => ({
      cells: [
        one.cluster,
        String(one.volume?.broker ?? NOT_KNOWN),
        signed(one.bytesPerDay),
        describeFill(one),
      ],
      line: `${one.cluster}: ${describeFill(one)}`,
      page: { path: '/storage', params: { cluster: one.cluster } },
    })),
    total: clusters.length,
  };
}

function raisesToUndo(report: ApiWeeklyReport): ReportSection {
  return {
    heading: 'Raises that can be undone',
    note: report.raisesToUndo.total === 0 ? 'None.' : 'If time has passed, look at the raise again first.',
    columns: ['Topic', 'Raised', 'Frees'],
    ...rowsOf(report, report.raisesToUndo, ({ change, extraBytes, command }) => ({
      cells: [change, bytes(extraBytes)],
      line: `${change}${extraBytes ? `; the undo frees ${bytes(extraBytes)}` : ''}`,
      command,
    })),
  };
}

function savings(report: ApiWeeklyReport): ReportSection {
  const { cuts, raises } = report.storage;
  const outage = describeSeconds(report.outageSeconds);
  return {
    heading: 'Best savings',
    note: sentences(
      report.savings.total === 0
        ? 'No cut is known to save disk.'
        : `Keeping the worst lag age plus an outage of ${outage} would save ${bytes(cuts.bytes)}${perMonth(cuts.costPerMonth)}, with every replica. Replays that you may want later are not allowed for.`,
      raises.topics > 0 &&
        `${formatCount(raises.topics, 'topic')} would need a raise to cover an outage of ${outage}.`,
      describeWithheld(report.storage),
    ),
    columns: ['Topic', 'Keeps', 'Needs', 'Saves'],
    ...rowsOf(report, report.savings, ({ retentionSeconds, suggestion, costChangePerMonth }) => {
      const keeps = describeSeconds(retentionSeconds);
      const needs = describeSeconds(suggestion?.retentionSeconds ?? null);
      const saves = `${bytes(suggestion?.bytesSaved ?? null)}${perMonth(costChangePerMonth)}`;
      return { cells: [keeps, needs, saves], line: `from ${keeps} to ${needs} saves ${saves}` };
    }),
  };
}

export function reportSections(report: ApiWeeklyReport): ReportSection[] {
  return [losses, nearMisses, weakestReaders, growth, volumes, raisesToUndo, savings].map((section) =>
    section(report),
  );
}

export function reportTitle({ team }: ApiWeeklyReport): string {
  return `Weekly report${team === null ? '' : ` for ${team}`}`;
}

export function reportPeriod({ from, to }: ApiWeeklyReport): string {
  return `${minuteOf(from)} to ${minuteOf(to)} UTC`;
}

/** One sentence, which names what it does not speak for. */
export function reportSummary(report: ApiWeeklyReport): string {
  const { losses, nearMisses, outages, notChecked, simulated } = report;
  const unknown =
    outages.unknown > 0 ? [`${formatCount(outages.unknown, 'reader')} whose time left is ${NOT_KNOWN}`] : [];
  const counts = [
    formatCount(losses.total, 'loss', 'losses'),
    formatCount(nearMisses.total, 'near miss', 'near misses'),
    `and ${outages.failWeekend.toLocaleString('en-US')} of ${formatCount(outages.readers, 'reader')} would not survive a weekend`,
  ];
  return printable(
    `${simulated ? 'Simulated: ' : ''}${counts.join(', ')}${notCheckedClause([...unknown, ...notChecked])}.`,
  );
}

import type { ApiRetentionAnswer } from '@tideline/api';
import {
  type DiskCost,
  formatBytes,
  formatDuration,
  formatInstant,
  printable,
  type Remedy,
  SECOND,
  type StopAnswer,
  type StopTopicAnswer,
} from '@tideline/core';
import { type Column, formatTable, known } from '../cli/terminal';

export function paragraphs(...parts: (string | null | false)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

/** Not indented: a command may hold a here-document, which must be copied as it is. */
export function commandText(text: string): string {
  return text.split('\n').map(printable).join('\n');
}

const DISK_COLUMNS: Column<DiskCost>[] = [
  { title: 'BROKER', cell: ({ broker }) => String(broker) },
  { title: 'EXTRA DISK', align: 'right', cell: ({ extraBytes }) => formatBytes(extraBytes) },
  { title: 'FREE', align: 'right', cell: ({ freeBytes }) => known(freeBytes, formatBytes) },
  { title: 'FITS', cell: ({ fits }) => known(fits, (yes) => (yes ? 'yes' : 'NO')) },
];

export function formatRemedy(topic: string, remedy: Remedy): string {
  const settings = remedy.changes.map(({ setting }) => setting).join(' and ');
  return paragraphs(
    printable(`To buy ${formatDuration(remedy.buysMs)} on ${topic}, raise ${settings}:`),
    commandText(remedy.command),
    known(
      remedy.repositoryLines,
      (lines) => `Change these lines in the repository too:\n\n${commandText(lines)}`,
    ),
    remedy.diskCost ? formatTable(DISK_COLUMNS, remedy.diskCost) : 'The disk cost is not known.',
    remedy.notes.map(printable).join('\n'),
    printable(remedy.undo.safeWhen),
    commandText(remedy.undo.command),
  );
}

const STOP_COLUMNS: Column<StopTopicAnswer>[] = [
  { title: 'TOPIC', cell: ({ topic }) => topic },
  { title: 'VERDICT', cell: ({ verdict }) => verdict },
  { title: 'LOSS AT', cell: ({ lossAt }) => known(lossAt, formatInstant) },
  { title: 'MARGIN', align: 'right', cell: ({ marginMs }) => known(marginMs, formatDuration) },
  { title: 'BACKLOG', align: 'right', cell: ({ backlogBytes }) => known(backlogBytes, formatBytes) },
  { title: 'CAUGHT UP AT', cell: ({ caughtUpAt }) => known(caughtUpAt, formatInstant) },
  { title: 'TRAFFIC', cell: ({ trafficBasis }) => trafficBasis },
];

export function formatStopAnswer(from: number, to: number, answer: StopAnswer): string {
  const { verdict, summary, topics, commitsExpireAt, volumesAtRisk } = answer;
  const notes = [
    ...topics.filter((one) => one.verdict !== 'safe').map(({ topic, reason }) => `${topic}: ${reason}`),
    ...(commitsExpireAt === null ? [] : [`The group's commits expire at ${formatInstant(commitsExpireAt)}.`]),
    ...volumesAtRisk.map(
      ({ broker, path }) => `${path} on broker ${broker} fills before the group catches up.`,
    ),
  ];
  return paragraphs(
    printable(`${verdict.toUpperCase()}: ${summary}`),
    `Stopped from ${formatInstant(from)} to ${formatInstant(to)} (${formatDuration(to - from)}).`,
    formatTable(STOP_COLUMNS, topics),
    notes.map(printable).join('\n'),
    ...topics.map(({ topic, remedy }) => remedy && formatRemedy(topic, remedy)),
  );
}

export const READER_COLUMNS: Column<ApiRetentionAnswer['groups'][number]>[] = [
  { title: 'GROUP', cell: ({ group }) => group },
  { title: 'VERDICT', cell: ({ verdict }) => verdict },
  {
    title: 'TIME LEFT',
    align: 'right',
    cell: ({ headroomSeconds }) => known(headroomSeconds, (seconds) => formatDuration(seconds * SECOND)),
  },
  { title: 'RECORDS LOST', align: 'right', cell: ({ recordsLost }) => recordsLost },
  { title: 'WHY', cell: ({ reason }) => reason },
];

export function formatRetentionAnswer(answer: ApiRetentionAnswer): string {
  return paragraphs(
    printable(answer.summary),
    answer.groups.length > 0 && formatTable(READER_COLUMNS, answer.groups),
    known(answer.command, commandText),
  );
}

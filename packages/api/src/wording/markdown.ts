import type { ApiWeeklyReport } from '../shapes/weekly-report';
import {
  type ReportSection,
  reportPeriod,
  reportSections,
  reportSummary,
  reportTitle,
} from './report-sections';

/** A name may hold any of Markdown's marks. An underscore between two letters or digits is none. */
function escaped(text: string): string {
  return text.replace(/[\\`*[\]<>|~&$]|(?<![a-z\d])_|_(?![a-z\d])/gi, '\\$&');
}

function tableLine(cells: readonly string[]): string {
  return `| ${cells.join(' | ')} |`;
}

function blocksOf({ heading, note, columns, rows, total }: ReportSection): string[] {
  const table = [columns, columns.map(() => '---'), ...rows.map(({ cells }) => cells.map(escaped))];
  const commands = rows.flatMap(({ command }) => command ?? []).join('\n');
  return [
    `## ${heading}`,
    escaped(note),
    rows.length > 0 ? table.map(tableLine).join('\n') : '',
    total > rows.length ? `… and ${total - rows.length} more.` : '',
    // An indented block has no fence for its text to close.
    commands.replace(/^(?=.)/gm, '    '),
  ];
}

export function reportMarkdown(report: ApiWeeklyReport): string {
  return [
    `# ${escaped(reportTitle(report))}`,
    reportPeriod(report),
    escaped(reportSummary(report)),
    ...reportSections(report).flatMap(blocksOf),
  ]
    .filter(Boolean)
    .join('\n\n');
}

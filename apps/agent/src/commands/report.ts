import type { Command } from 'commander';
import { configOf, DATABASE_FLAGS, withSettings } from '../cli/settings';
import type { ReportOptions } from '../report/print-report';

export function addReportCommand(program: Command): void {
  const report = program
    .command('report')
    .description('write the report of the last seven days, as Markdown')
    .option('--team <NAME>', "only this team's readers and topics; needs the config")
    .option('--json', 'print JSON');
  withSettings(report, DATABASE_FLAGS).action(async (options: ReportOptions) => {
    const { printReport } = await import('../report/print-report');
    await printReport(configOf(report), options);
  });
}

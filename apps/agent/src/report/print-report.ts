import { presentWeeklyReport } from '@tideline/api';
import { reportMarkdown } from '@tideline/api/wording';
import type { Config } from '@tideline/config';
import { chooseTeam, WEEK } from '@tideline/core';
import { readWeeklyReport } from '@tideline/store';
import { print, printJson } from '../cli/terminal';
import { withStore } from '../cli/with-store';

export interface ReportOptions {
  team?: string;
  json?: boolean;
}

export async function printReport(config: Config, { team, json }: ReportOptions): Promise<void> {
  const { teams } = config;
  const scope = { now: Date.now(), teams, team: chooseTeam(teams, team) };
  const week = await withStore(config, (store) => readWeeklyReport(store, scope, scope.now - WEEK));
  const report = presentWeeklyReport(week);
  if (json) printJson(report);
  else print(reportMarkdown(report));
}

import type { Config } from '@tideline/config';
import { readPlan } from '@tideline/config';
import { printable } from '@tideline/core';
import { formatTable, print, printJson } from '../../cli/terminal';
import { withStore } from '../../cli/with-store';
import { paragraphs, READER_COLUMNS } from '../format-advice';
import { retentionExitCode } from '../what-if';
import { askDatabase, askServer } from './askers';
import type { PlanAnswer } from './judge-plan';
import { judgePlan } from './judge-plan';

export interface PlanOptions {
  cluster?: string;
  url?: string;
  token?: string;
  json?: boolean;
}

/** Returns the exit code. The config is read only where there is no URL to ask. */
export async function answerPlan(
  path: string,
  options: PlanOptions,
  readConfig: () => Config,
): Promise<number> {
  const planned = readPlan(path);
  const { url, token, cluster } = options;
  const fromDatabase = (config: Config): Promise<PlanAnswer> =>
    withStore(config, async (store) => judgePlan(planned, await askDatabase(store, config, cluster)));
  const answer = url
    ? await judgePlan(planned, await askServer(url, token, cluster))
    : await fromDatabase(readConfig());
  if (options.json) printJson(answer);
  else print(formatPlanAnswer(answer));
  return retentionExitCode(answer.verdict);
}

function formatPlanAnswer({ verdict, summary, topics }: PlanAnswer): string {
  return paragraphs(
    printable(`${verdict.toUpperCase()}: ${summary}`),
    ...topics.flatMap((topic) => [
      printable(`${topic.topic} (${topic.source}): ${topic.summary}`),
      topic.groups.length > 0 && formatTable(READER_COLUMNS, topic.groups),
    ]),
  );
}

import {
  type Alert,
  chooseTeam,
  DEFAULT_RULE,
  formatDuration,
  formatInstant,
  groupBy,
  isChannelOfTeam,
  printable,
  UserError,
} from '@tideline/core';
import type { Command } from 'commander';
import { configOf } from '../../cli/settings';
import { type Column, formatTable, print, printJson } from '../../cli/terminal';
import { withStore } from '../../cli/with-store';
import type { HistoryReplay } from '../replay-history';
import { instantCell, storeCommand, withTeam } from './options';

interface TestOptions {
  from: string;
  to: string;
  cluster?: string;
  team?: string;
  json?: boolean;
}

type Row = Alert & { channels: string[] };

const COLUMNS: Column<Row>[] = [
  { title: 'FIRED', cell: (row) => instantCell(row.firedAt) },
  { title: 'WORST', cell: (row) => row.peakSeverity },
  { title: 'KIND', cell: (row) => row.kind },
  { title: 'CLUSTER', cell: (row) => row.cluster },
  { title: 'GROUP', cell: (row) => row.group },
  { title: 'TOPIC', cell: (row) => row.topic },
  { title: 'RULE', cell: (row) => row.rule },
  {
    title: 'LASTED',
    cell: ({ firedAt, resolvedAt }) =>
      resolvedAt === null ? 'open' : formatDuration(resolvedAt - (firedAt ?? 0)),
  },
  { title: 'SENT TO', cell: (row) => row.channels.join(', ') || null },
];

export function addRulesCommand(program: Command): void {
  const rules = program.command('rules').description('try alert rules on stored history');
  const test = withTeam(
    storeCommand(rules, 'test', 'list the alerts that a config would have sent; nothing is sent'),
  )
    .option('--from <TIME>', 'the start of the history to replay', 'now-7d')
    .option('--to <TIME>', 'its end', 'now')
    .option('--cluster <NAME>', 'only this cluster')
    .option('--json', 'print JSON');

  test.action(async (options: TestOptions) => {
    const { parseMoment } = await import('../../advice/moment');
    const { replayHistory } = await import('../replay-history');
    const config = configOf(test);
    const now = Date.now();
    const from = parseMoment('--from', options.from, now, now);
    const to = parseMoment('--to', options.to, now, from);
    if (from >= Math.min(to, now))
      throw new UserError('--from must be in the past and before --to, such as now-30d');
    const team = chooseTeam(config.teams, options.team);
    const replay = await withStore(config, (store) =>
      replayHistory(store, config, { from, to }, { cluster: options.cluster, team }),
    );
    const period = `from ${formatInstant(from)} to ${formatInstant(to)}`;
    if (replay.matched.size === 0)
      throw new UserError(`the database has no history of subscriptions ${period}`);

    const sent = groupBy(replay.notifications, ({ channel }) => channel);
    const messages = config.alerting.channels
      .filter(({ name }) => sent.has(name) || isChannelOfTeam(team, name))
      .map(({ name }) => [name, sent.get(name)?.length ?? 0] as const);
    const matched = [...config.rules, DEFAULT_RULE].map(
      ({ name }) => [name, replay.matched.get(name) ?? 0] as const,
    );
    const rows = rowsOf(replay);
    if (options.json) {
      printJson({
        alerts: rows.map(toJson),
        rules: Object.fromEntries(matched),
        messages: Object.fromEntries(messages),
        damaged: [...replay.damaged],
      });
      return;
    }
    if (rows.length > 0) print(`${formatTable(COLUMNS, rows)}\n`);
    print(`Alerts ${period}: ${rows.length}.`);
    print(`Subscriptions by rule: ${listCounts(matched)}.`);
    print(`Messages by channel, without reminders: ${listCounts(messages) || 'the config has no channel'}.`);
    if (replay.damaged.size > 0) {
      print(
        `Subscriptions with damaged history, whose alerts may be missing or late: ${replay.damaged.size}. --json names them.`,
      );
    }
  });
}

function listCounts(counts: (readonly [string, number])[]): string {
  return printable(counts.map(([name, count]) => `${name} ${count}`).join(', '));
}

function rowsOf({ alerts, notifications }: HistoryReplay): Row[] {
  const mentions = notifications.flatMap(({ cluster, channel, alertIds }) =>
    alertIds.map((id) => ({ about: `${id} ${cluster}`, channel })),
  );
  const byAlert = groupBy(mentions, ({ about }) => about);
  return alerts.map((alert) => ({
    ...alert,
    channels: [...new Set(byAlert.get(`${alert.id} ${alert.cluster}`)?.map(({ channel }) => channel))],
  }));
}

function toJson({
  cluster,
  group,
  topic,
  kind,
  peakSeverity,
  rule,
  channels,
  firedAt,
  resolvedAt,
}: Row): object {
  const [fired, resolved] = [firedAt, resolvedAt].map((at) =>
    at === null ? null : new Date(at).toISOString(),
  );
  return { cluster, group, topic, kind, peakSeverity, rule, channels, firedAt: fired, resolvedAt: resolved };
}

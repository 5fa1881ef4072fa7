import type { Config } from '@tideline/config';
import {
  ALERT_KINDS,
  type Alert,
  type AlertKind,
  compareAlerts,
  headlineOf,
  printable,
  subjectOf,
  UserError,
} from '@tideline/core';
import type { Store } from '@tideline/store';
import { type Command, Option } from 'commander';
import { type Column, formatTable, print, printJson } from '../../cli/terminal';
import {
  authorOf,
  everyItem,
  inStore,
  instantCell,
  listInStore,
  matcherOf,
  type NameOptions,
  storeCommand,
  withAuthor,
  withMatcher,
  withTeam,
} from './options';

interface AckOptions extends NameOptions {
  kind?: AlertKind;
  author?: string;
  note: string;
}

function stateOf({ state, acknowledgement, silenceId }: Alert): string {
  if (acknowledgement) return `acknowledged by ${acknowledgement.author}`;
  return silenceId === null ? state : 'silenced';
}

const COLUMNS: Column<Alert>[] = [
  { title: 'ID', cell: (alert) => alert.id },
  { title: 'SEVERITY', cell: (alert) => alert.severity },
  { title: 'KIND', cell: (alert) => alert.kind },
  { title: 'CLUSTER', cell: (alert) => alert.cluster },
  { title: 'ABOUT', cell: subjectOf },
  { title: 'DEADLINE', cell: (alert) => instantCell(alert.deadlineAt) },
  { title: 'STATE', cell: stateOf },
];

export function addAlertsCommand(program: Command): void {
  const alerts = program.command('alerts').description('list open alerts, or acknowledge them');

  const list = withTeam(storeCommand(alerts, 'list', 'list open alerts, worst first')).option(
    '--json',
    'print JSON',
  );
  list.action(({ json }: { json?: boolean }) =>
    listInStore(list, async (store, team, { teams }) => {
      const open = await everyItem((page) => store.alerts.list({ state: 'open', team, ...page }));
      open.sort(compareAlerts);
      if (!json) return print(open.length > 0 ? formatTable(COLUMNS, open) : 'No alert is open.');
      const { presentAlert } = await import('@tideline/api');
      printJson({ alerts: open.map((alert) => presentAlert(alert, teams)) });
    }),
  );

  const ack = withAuthor(
    withMatcher(storeCommand(alerts, 'ack', 'stop the repeats of alerts until they get worse')),
  )
    .argument('[ID...]', 'from `tideline alerts list`; or give patterns')
    .addOption(new Option('--kind <KIND>', 'only this kind of alert').choices(ALERT_KINDS))
    .option('--note <TEXT>', 'for the timeline', '');
  ack.action((ids: string[], options: AckOptions) =>
    inStore(ack, (store, config) => acknowledge(store, config, ids, options)),
  );
}

async function acknowledge(
  store: Store,
  config: Config,
  ids: readonly string[],
  options: AckOptions,
): Promise<void> {
  const decision = { author: authorOf(options), note: options.note, at: Date.now() };
  const pattern = { match: matcherOf(options, config), teams: config.teams, kind: options.kind ?? null };
  const hasPattern = pattern.kind !== null || Object.keys(pattern.match).length > 0;
  if (hasPattern === ids.length > 0)
    throw new UserError(
      'name the alerts either by their ids, or with --cluster, --group, --topic, --team or --kind',
    );
  if (hasPattern) {
    const count = await store.alerts.acknowledgeMatching({ ...pattern, ...decision });
    print(count > 0 ? `Alerts acknowledged: ${count}.` : 'No unacknowledged alert that matches is firing.');
  }
  for (const alertId of ids) {
    const alert = await store.alerts.acknowledge({ alertId, ...decision });
    if (!alert) throw new UserError(`there is no alert ${printable(alertId)}; see \`tideline alerts list\``);
    print(`Acknowledged. ${headlineOf(alert)}`);
  }
}

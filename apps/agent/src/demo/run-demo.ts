import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { assertAccessIsSafe, type Config, type FlagValues, loadConfig, localUrl } from '@tideline/config';
import { shellWord, UserError } from '@tideline/core';
import { openStore, type Store } from '@tideline/store';
import { stopRequested } from '../cli/signals';
import { print } from '../cli/terminal';
import { createLogger } from '../log';
import { Agent, withLocalLinks } from '../poll/agent';
import { closeServer, listen } from '../serve/http-server';
import { SupervisedProcess } from '../serve/supervised-process';
import type { Scenario } from './scenario';
import { type SimulatedOptions, simulatedScenario } from './simulated-scenario';
import { withDemoTeams } from './with-demo-teams';

export interface DemoOptions extends SimulatedOptions {
  simulated?: boolean;
}

async function chooseScenario(options: DemoOptions): Promise<Scenario> {
  const real = options.simulated ? null : await (await import('./real-scenario')).realScenario(print);
  return real ?? simulatedScenario(options);
}

function temporaryDatabase(): string {
  const directory = mkdtempSync(join(tmpdir(), 'tideline-demo-'));
  process.once('exit', () => rmSync(directory, { recursive: true, force: true }));
  return `file:${join(directory, 'tideline.db')}`;
}

async function assertEmpty(store: Store): Promise<void> {
  if ((await store.leases.list()).length > 0) {
    throw new UserError('the demo needs a database of its own, and this one is in use; leave out --database');
  }
}

function withScenario(config: Config, { settings }: Scenario, flags: FlagValues): Config {
  const intervalMs = flags.interval === undefined ? settings.intervalMs : config.intervalMs;
  return withLocalLinks({
    ...withDemoTeams(config),
    ...settings,
    intervalMs,
    rules: [...config.rules, ...settings.rules],
  });
}

async function play(
  scenario: Scenario,
  config: Config,
  store: Store,
  flags: FlagValues,
): Promise<() => Promise<void>> {
  const log = createLogger(config.log, 'demo');
  if (scenario.seed) print('Replaying the simulated past');
  await scenario.seed?.(store, config, log);
  print('Starting Tideline');
  const agent = new Agent(config, store, log, scenario.openSource);
  const web = new SupervisedProcess(['web', '--for-demo'], flags, log);
  const stop = async (): Promise<void> => void (await Promise.all([agent.stop(), web.stop()]));
  await web.start().catch(async (error: unknown) => {
    await stop();
    throw error;
  });
  return stop;
}

export async function runDemo(typed: FlagValues, options: DemoOptions): Promise<void> {
  // The variables may name a real installation, whose database and pagers are not for a demo.
  delete process.env.TIDELINE_CONFIG;
  const flags = { 'log-level': 'warn', ...typed, database: typed.database ?? temporaryDatabase() };
  const given = loadConfig(flags);
  assertAccessIsSafe(given);
  // A taken port is better found now than after Kafka has started.
  await closeServer(await listen(given.listen, (_, response) => response.destroy()));

  let isPlaying = false;
  // Nothing is worth waiting for before then; the lab's processes end with this one.
  const stopped = stopRequested(['SIGHUP']).then(() => isPlaying || process.exit());
  const store = await openStore(given.databaseUrl);
  let scenario: Scenario | undefined;
  try {
    await assertEmpty(store);
    scenario = await chooseScenario(options);
    const stop = await play(scenario, withScenario(given, scenario, flags), store, flags);
    isPlaying = true;
    print(`\nTideline is running at ${localUrl(given.listen)}\n\n${scenario.guide.join('\n')}`);
    if (!typed.database) print(`To ask it from the command line: --database ${shellWord(given.databaseUrl)}`);
    print('Press Ctrl-C to stop.');
    await stopped;
    await stop();
  } finally {
    await scenario?.stop?.();
    await store.close();
  }
}

import { readFile, rename, writeFile } from 'node:fs/promises';
import type { Report } from '@tideline/api';
import { freePort, type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { type RunningTideline, type RunResult, runTideline, startTideline } from '@tideline/tooling';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { stageBacklog } from '../testing/stage-backlog';
import { startWebhookReceiver, type WebhookReceiver } from '../testing/webhook-receiver';

let kafka: LabKafka;
let brokers: string[];

beforeAll(async () => {
  kafka = await startKafka();
  brokers = ['--brokers', kafka.brokers.join()];
  await Promise.all(
    (['ok', 'warning', 'critical'] as const).map((status) => stageBacklog(kafka, status, status)),
  );
  await kafka.stage.commit('two\nlines\u001b[2J', 'ok', 10);
  await kafka.stage.commit('beyond', 'ok', 1000);
});

afterAll(() => kafka.stop());

function expectOneLine({ code, stdout, stderr }: RunResult, words: string): void {
  expect({ code, stdout }).toEqual({ code: 3, stdout: '' });
  expect(stderr).toMatch(/^tideline: .*\n$/);
  expect(stderr).toContain(words);
}

describe('check', () => {
  it.each([
    ['ok', 0, 'OK: 1 ok'],
    ['ok,warning', 1, 'WARNING: 1 warning, 1 ok'],
    ['beyond,critical', 2, 'CRITICAL: 1 critical, 1 unknown'],
    ['ok,beyond', 3, 'UNKNOWN: 1 unknown, 1 ok'],
  ])('on the groups %s exits with %i', async (groups, exitCode, headline) => {
    const { code, stdout } = await runTideline(['check', ...brokers, '--groups', groups]);
    expect([code, stdout.split('\n')[0]]).toEqual([exitCode, headline]);
  });

  it('prints the report as JSON, with settings from variables', async () => {
    const env = { TIDELINE_BROKERS: kafka.brokers.join(), TIDELINE_TOPICS: 'critical' };
    const report: Report = JSON.parse((await runTideline(['check', '--json'], { env })).stdout);
    expect(report.subscriptions).toMatchObject([{ group: 'critical', lag: '8', limit: 'retention.ms' }]);
    expect(report.subscriptions[0]?.lagSeconds).toBeCloseTo(9 * 3600, -3);
  });

  it("keeps a group's name on its line", async () => {
    const { stdout } = await runTideline(['check', '--bootstrap-server', kafka.brokers.join()]);
    expect(stdout).toContain('two\\nlines\\u001b[2J');
  });

  it('gives one line for a broker that cannot be reached', async () => {
    const address = `127.0.0.1:${await freePort()}`;
    expectOneLine(await runTideline(['check', '--brokers', address]), address);
  });
});

it.each([
  ['check', 'no cluster is given'],
  ['check --broker 127.0.0.1:1', "unknown option '--broker' (Did you mean --brokers?)"],
  ['--database=postgresql://me:secret@db/x alerts list', "unknown option '--database=postgresql://***'"],
  ['backup postgresql://me:secret@db/x', 'Name a file for the backup'],
  ['chek', "unknown command 'chek'"],
  ['start --brokers 127.0.0.1:1 --interval 10ms', '--interval: must be at least 1s'],
  ['start --brokers 127.0.0.1:1 --listen 0.0.0.0:9480', '--no-auth'],
  ['agent --brokers 127.0.0.1:1 --command-config absent.properties', 'absent.properties'],
  ['remedy --group g --database file:absent.db', 'there is no database at'],
])('gives one line and exit 3 for `tideline %s`', async (line, words) => {
  expectOneLine(await runTideline(line.split(' ')), words);
});

describe('start', () => {
  const settings = { interval: '1s', alerts: { groupWait: '0s' } };
  let receiver: WebhookReceiver;
  let tideline: RunningTideline;

  const report = async (): Promise<Report> =>
    (await fetch(`${tideline.url}/api/v1/report`)).json() as Promise<Report>;
  const ask = (line: string): Promise<RunResult> =>
    runTideline(line.split(' '), { directory: tideline.directory });
  const pidsOf = (role: string): number[] => [
    ...new Set(
      Array.from(tideline.output().matchAll(RegExp(`"role":"${role}","pid":(\\d+)`, 'g')), (m) =>
        Number(m[1]),
      ),
    ),
  ];

  /** In one step: on a busy disk, a write in place can be seen as two changes. */
  async function replaceConfig(text: string): Promise<void> {
    await writeFile(`${tideline.configFile}.new`, text);
    await rename(`${tideline.configFile}.new`, tideline.configFile);
  }

  async function waitForFreshPoll(): Promise<void> {
    const since = Date.now();
    await waitFor('a fresh poll', async () => Date.parse((await report()).sampledAt ?? '') > since);
  }

  beforeAll(async () => {
    receiver = await startWebhookReceiver();
    tideline = await startTideline(['start', ...brokers, '--webhook', receiver.url], { config: settings });
    await waitForFreshPoll();
  });

  afterAll(() => Promise.all([tideline.stop(), receiver.close()]));

  it('samples, serves and alerts', async () => {
    const statuses = Object.fromEntries((await report()).subscriptions.map((one) => [one.group, one.status]));
    expect(statuses).toMatchObject({ ok: 'ok', warning: 'warning', critical: 'critical' });
    await waitFor('the webhook', () => receiver.idsOf('alert.firing', 'critical').length > 0);
    expect(tideline.output()).toContain(`Tideline is running at ${tideline.url}`);
  });

  it.runIf(process.platform === 'linux')('keeps the URLs of its flags out of the process list', async () => {
    const pids = [tideline.pid, ...pidsOf('agent'), ...pidsOf('web')];
    const listed = (await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/cmdline`, 'utf8')))).join();
    expect(listed).toContain('--webhook http://***');
    expect(listed).not.toContain(receiver.url);
  });

  it.each(['start', 'agent'])('gives one line when `%s` finds the port taken', async (command) => {
    const { host } = new URL(tideline.url);
    expectOneLine(
      await ask(`${command} ${brokers.join(' ')} --listen ${host}`),
      `${host}: the port is already in use`,
    );
  });

  it.each([
    ['what-if stop --group ok --for 2h --read-speed 4', 0, /^SAFE: /],
    ['what-if stop --group ok --from now+1h --to now+20h', 2, /^UNSAFE: .*retention\.ms=/s],
    ['what-if retention --topic warning --retention-ms 5h', 2, /warning +loses-data/],
    ['what-if retention --topic warning --retention-ms 20h --json', 0, /"verdict": "safe"/],
    ['remedy --group critical --buy 12h', 0, /To buy 12h on critical.*kafka-configs.*Undo it/s],
    ['commits --group warning', 0, /^warning,0,2\n$/],
  ])('answers `%s` from the database', async (line, exitCode, pattern) => {
    const { code, stdout } = await ask(line);
    expect(stdout).toMatch(pattern);
    expect(code).toBe(exitCode);
  });

  it('refuses to forget a cluster that is watched', async () => {
    expectOneLine(await ask('forget default'), 'still watches default');
  });

  it('reloads a changed config, keeps it when the next is bad, and reloads on SIGHUP', async () => {
    const status = async (): Promise<unknown> =>
      (await report()).subscriptions.find(({ group }) => group === 'ok')?.status;
    const strict = { ...settings, rules: [{ name: 'strict', match: { group: 'ok' }, warning: '95%' }] };
    await replaceConfig(JSON.stringify(strict));
    // One that is still about to read this change would refuse the next twice.
    await waitFor('both processes to reload', () => tideline.output().split('config reloaded').length > 2);
    await waitFor('the new rule', async () => (await status()) === 'warning');

    onTestFinished(() => replaceConfig(JSON.stringify(strict)));
    await replaceConfig('interval: 1s\nrulez: []\n');
    const refusals = (): number => tideline.output().split(`${tideline.configFile}:2: rulez`).length - 1;
    await waitFor('both processes to refuse it', () => refusals() === 2);
    await waitForFreshPoll();
    expect(await status()).toBe('warning');

    tideline.signal('SIGHUP');
    await expect.poll(refusals, { timeout: 60_000 }).toBe(4);
  });

  it('starts a killed agent again, which sends no alert a second time', async () => {
    process.kill(pidsOf('agent')[0]!, 'SIGKILL');
    await waitFor('a new agent', () => pidsOf('agent').length === 2);
    await waitForFreshPoll();
    expect(receiver.idsOf('alert.firing', 'critical')).toHaveLength(1);
  });

  it('stops cleanly on SIGTERM, and leaves no process', async () => {
    expect(await tideline.stop('SIGTERM')).toBe(0);
    for (const pid of [...pidsOf('agent'), ...pidsOf('web')])
      expect(() => process.kill(pid, 0)).toThrow('ESRCH');
  });
});

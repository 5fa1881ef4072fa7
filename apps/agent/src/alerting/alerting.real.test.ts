import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { groupBy, HOUR } from '@tideline/core';
import { commitMany, type LabKafka, startKafka, waitFor } from '@tideline/lab';
import { startMailServer } from '@tideline/notify/testing';
import { openStore } from '@tideline/store';
import { temporaryFolder } from '@tideline/testing';
import { type RunningTideline, runTideline, startTideline } from '@tideline/tooling';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { stageBacklog } from '../testing/stage-backlog';
import { waitForMorePolls } from '../testing/stored-polls';
import { startEveryChannel } from './testing/every-channel';
import { receiving } from './testing/rig';

let kafka: LabKafka;
beforeAll(async () => {
  kafka = await startKafka();
});
afterAll(() => kafka.stop());

/** An installation that watches the topics whose names start with `prefix`, and that can be restarted. */
async function install(prefix: string, file: object) {
  const directory = temporaryFolder();
  const database = `file:${join(directory, 'test.db')}`;
  const store = await openStore(database);
  const config = {
    database,
    interval: '1s',
    clusters: [{ brokers: kafka.brokers, topics: { include: [`${prefix}*`] } }],
    // Staged commits have no members. And how full this machine's disk is must not matter.
    rules: [{ name: 'staged', pageDormant: true }],
    alerts: { volumeWarning: '0s', volumeCritical: '0s', volumeCriticalUsed: '100%' },
    ...file,
  };
  writeFileSync(join(directory, 'tideline.yaml'), JSON.stringify(config));
  let agent: RunningTideline | undefined;
  onTestFinished(async () => {
    await agent?.stop('SIGKILL');
    await store.close();
  });
  return {
    store,
    directory,
    async restart(signal?: NodeJS.Signals) {
      await agent?.stop(signal);
      agent = await startTideline(['agent'], { directory, config });
    },
    run: (args: string[], env = {}) =>
      runTideline([...args, '--config', 'tideline.yaml'], { directory, env }),
    async settle() {
      await waitForMorePolls(store, 2);
      await waitFor(
        'an empty outbox',
        async () => (await store.alerts.outbox.pending(['default'])).length === 0,
      );
    },
  };
}

const setRetention = (topic: string, hours: number) =>
  kafka.stage.alterTopic(topic, { 'retention.ms': hours * HOUR });

test('300 groups make one message on each channel, none after a restart, and one resolve', async () => {
  const { channels, http, mail, alertmanager, close } = await startEveryChannel();
  onTestFinished(async () => void (await close()));
  const tideline = await install('crowd', { channels });
  await stageBacklog(kafka, 'crowd', 'critical');
  const groups = ['a/b#%"<b>&🌊\n=x', ...Array.from({ length: 298 }, (_, index) => `crowd-${index}`)];
  await commitMany(
    kafka.brokers[0]!,
    groups.map((group) => ({ group, topic: 'crowd', offsets: [2n] })),
  );
  const counts = () => [...Object.values(http).map(({ requests }) => requests.length), mail.mails.length];

  await tideline.restart();
  await tideline.settle();
  await tideline.restart();
  await tideline.settle();
  expect(counts()).toEqual([1, 1, 1, 1, 1, 1]);
  const named = JSON.parse(http.webhook.requests[0]!.body).data.alerts.map(
    ({ group }: { group: string }) => group,
  );
  expect(named.sort()).toEqual(['crowd', ...groups].sort());
  expect(await alertmanager.active()).toHaveLength(300);

  await setRetention('crowd', 100);
  await waitFor('the resolve', () => http.webhook.requests.length > 1);
  await tideline.settle();
  expect(counts()).toEqual([2, 2, 2, 2, 2, 2]);
  expect(await alertmanager.active()).toEqual([]);
  expect((await tideline.store.alerts.deliveries({ failing: true, limit: 9 })).items).toEqual([]);
});

test('with SIGKILL at random moments and a failing receiver, every message arrives, in order and under one id', async () => {
  const kills = fc.sample(fc.integer({ min: 0, max: 1200 }), { seed: 11, numRuns: 6 });
  const replies = fc.sample(fc.constantFrom(null, { status: 503 }, { status: 200 }), {
    seed: 7,
    numRuns: 64,
  });
  const receiver = await receiving(() => replies[receiver.requests.length % replies.length] ?? null);
  const tideline = await install('killed', {
    channels: [{ name: 'hook', type: 'webhook', url: receiver.url }],
  });
  await tideline.restart();
  for (const [round, afterMs] of kills.entries()) {
    await stageBacklog(kafka, `killed-${round}`, 'critical');
    if (round > 1) await setRetention(`killed-${round - 2}`, 100);
    await sleep(afterMs);
    await tideline.restart('SIGKILL');
  }
  receiver.respond = () => ({ status: 200 });
  await tideline.restart('SIGKILL');
  await tideline.settle();

  const { items: alerts } = await tideline.store.alerts.list({ limit: 100 });
  expect(new Set(alerts.map(({ group }) => group)).size).toBe(alerts.length);
  expect(
    alerts
      .filter(({ state }) => state === 'firing')
      .map(({ group }) => group)
      .sort(),
  ).toEqual(['killed-4', 'killed-5']);
  for (const { id, state } of alerts) {
    const tries = receiver.requests.filter(({ body }) => body.includes(id));
    const byType = groupBy(tries, ({ body }) => JSON.parse(body).type);
    expect([...byType.keys()]).toEqual(
      state === 'firing' ? ['alert.firing'] : ['alert.firing', 'alert.resolved'],
    );
    expect([...byType.values()].flat()).toEqual(tries);
    for (const repeats of byType.values()) {
      expect(new Set(repeats.map(({ headers }) => headers['webhook-id'])).size).toBe(1);
      expect(repeats.at(-1)?.status).toBe(200);
    }
  }
  expect(receiver.requests.length).toBeGreaterThan(receiver.accepted().length);
});

test('from the command line: silence, acknowledge, replay and retire', async () => {
  const receiver = await receiving();
  const tideline = await install('typed', {
    channels: [{ name: 'hook', type: 'webhook', url: receiver.url }],
  });
  const printed = async (...args: string[]) => {
    const { code, stdout, stderr } = await tideline.run(args);
    expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
    return stdout;
  };
  const idIn = (text: string) => /\b[0-9a-f]{20}\b/.exec(text)![0];
  await stageBacklog(kafka, 'typed', 'critical');
  const silence = idIn(
    await printed(
      'silence',
      'add',
      '--group',
      'ty*',
      '--for',
      '30m',
      '--planned-work',
      '--reason',
      'upgrade',
    ),
  );
  await tideline.restart();
  await tideline.settle();
  const listed = await printed('alerts', 'list');
  expect(listed).toMatch(/critical +retention-risk +default +typed on typed .* silenced/);
  expect(receiver.requests).toEqual([]);

  await printed('silence', 'end', silence);
  await waitFor('the alert', () => receiver.requests.length > 0);
  expect(await printed('alerts', 'ack', idIn(listed), '--author', 'on-call')).toContain(
    'Acknowledged. Critical',
  );
  expect(await printed('rules', 'test')).toMatch(
    /critical +retention-risk +default +typed +typed +staged +open +hook/,
  );
  await printed('retire', 'add', '--topic', 'typed', '--reason', 'moved');
  await waitFor('the resolve', () => receiver.requests[1]?.body.includes('Retired: typed on typed'));
  const record = await tideline.store.alerts.get(idIn(listed));
  expect(record?.timeline.map(({ type }) => type)).toEqual([
    'fired',
    'cause',
    'silenced',
    'silence-ended',
    'acknowledged',
    'resolved',
  ]);
});

test('a test mail goes over STARTTLS and over TLS, with a password; a wrong one is named as the cause', async () => {
  const folder = temporaryFolder();
  const request =
    'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key -out cert -subj /CN=smtp';
  execFileSync('openssl', [...request.split(' '), '-addext', 'subjectAltName=IP:127.0.0.1'], {
    cwd: folder,
    stdio: 'ignore',
  });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name)));
  const channels = [];
  const servers = [];
  for (const [name, tls] of [
    ['starttls', 'starttls'],
    ['implicit', 'implicit'],
    ['wrong', 'starttls'],
  ]) {
    const server = await startMailServer({
      key,
      cert,
      secure: tls === 'implicit',
      onAuth: ({ username, password }, _session, done) =>
        name === 'wrong'
          ? done(new Error(`bad password ${password}`))
          : done(null, { user: `${username} ${password}` }),
    });
    onTestFinished(server.close);
    servers.push(server);
    const addresses = { from: 'a@example.com', to: 'b@example.com' };
    channels.push({
      name,
      type: 'email',
      host: '127.0.0.1',
      port: server.port,
      tls,
      username: 'u',
      password: 'hunter2',
      ...addresses,
    });
  }
  const tideline = await install('none', { channels });
  const result = await tideline.run(['channels', 'test', 'starttls', 'implicit', 'wrong'], {
    NODE_EXTRA_CA_CERTS: join(folder, 'cert'),
  });
  expect(servers.flatMap(({ mails }) => mails)).toMatchObject(
    Array(2).fill({ secure: true, user: 'u hunter2' }),
  );
  expect(result).toMatchObject({ code: 3, stdout: expect.stringContaining('535 bad password ***') });
  expect(result.stderr).toContain('did not reach wrong');
});

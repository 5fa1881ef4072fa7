// The chart goes into a real Kubernetes API server, and grows from SQLite to two replicas on PostgreSQL, behind TLS and
// PgBouncer. There is no node: the built program runs on this machine, from what the server holds for each pod.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { newToken } from '@tideline/config';
import { SECOND } from '@tideline/core';
import { issueCertificate, startKafka, startKubernetes, waitFor } from '@tideline/lab';
import { openStore } from '@tideline/store';
import { startPgBouncer, startPostgres } from '@tideline/store/testing';
import { type RunningTideline, runTideline, startTideline } from '@tideline/tooling';
import { dataOf, getObject, type Pod, stagePod } from './stage-pod';

const CHART = join(import.meta.dirname, '../../../agent/deploy/helm/tideline');
const HOST = 'tideline.example.com';

interface Selecting {
  metadata: { labels: Record<string, string> };
  spec: { selector: Record<string, string>; ports: { name: string; targetPort: string }[] };
}
interface Monitor {
  spec: {
    selector: { matchLabels: Record<string, string> };
    endpoints: [
      { port: string; path: string; authorization: { credentials: { name: string; key: string } } },
    ];
  };
}

const [definitions] = process.argv.slice(2);
if (!definitions) {
  console.error("Name a file or folder with the Prometheus Operator's CRDs: npm run trial:helm -- /PATH");
  process.exit(3);
}

const startedAt = Date.now();
const say = (text: string): void =>
  console.log(`${Math.round((Date.now() - startedAt) / SECOND)} s: ${text}`);
const asSelector = (labels: Record<string, string>): string =>
  `--selector=${Object.entries(labels).map((pair) => pair.join('='))}`;

const [cluster, kafka] = await Promise.all([startKubernetes(), startKafka()]);
const { kubectl, helm, directory } = cluster;
const root = await issueCertificate(directory, '/CN=root', null);
const own = await issueCertificate(directory, '/CN=db', root, { alternativeName: 'IP:127.0.0.1' });
const postgres = await startPostgres();
const pooler = await startPgBouncer(postgres, { ...own, authority: root.certificate });
const running: RunningTideline[] = [];

/** The namespace refuses pods that are not locked down, so one that exists has passed that. */
function podsThat(command: string, count: number): Promise<Pod[]> {
  return waitFor(`${count} pods, that ${command}`, async () => {
    const { items } = await getObject<{ items: Pod[] }>(cluster, 'pods');
    return (
      items.length === count && items.every(({ spec }) => spec.containers[0].args[0] === command) && items
    );
  });
}

async function statusOf(url: string, headers: Record<string, string> = {}): Promise<number> {
  const [reply] = await once(get(url, { headers }), 'response');
  return reply.resume().statusCode;
}

/** Starts the pod's program, and asks it what the probes, the Ingress and the ServiceMonitor would. */
async function serve(pod: Pod): Promise<RunningTideline> {
  const { args, options } = await stagePod(cluster, pod);
  const tideline = await startTideline(args, options);
  running.push(tideline);
  const [{ startupProbe, livenessProbe, readinessProbe, ports }] = pod.spec.containers;
  for (const probe of [startupProbe, livenessProbe, readinessProbe]) {
    assert.equal(await statusOf(tideline.url + probe?.httpGet.path), 200);
  }

  const { selector, endpoints } = (await getObject<Monitor>(cluster, 'servicemonitor', 'tideline')).spec;
  const [{ port, path, authorization }] = endpoints;
  const [service] = (
    await getObject<{ items: Selecting[] }>(cluster, 'services', asSelector(selector.matchLabels))
  ).items;
  assert(service, 'The ServiceMonitor selects no Service');
  assert.match(await kubectl('get', 'pods', asSelector(service.spec.selector)), RegExp(pod.metadata.name));
  assert.equal(service.spec.ports.find(({ name }) => name === port)?.targetPort, ports?.[0]?.name);
  const token = (await dataOf(cluster, 'secret', authorization.credentials.name))[
    authorization.credentials.key
  ];
  const headers = { authorization: `Bearer ${token?.trim()}` };
  assert.equal(await statusOf(tideline.url + path), 401);
  await waitFor('a scrape that has the cluster up', async () =>
    /^tideline_cluster_up\{.*\} 1$/m.test(await (await fetch(tideline.url + path, { headers })).text()),
  );

  const route = await kubectl(
    'get',
    'ingress',
    'tideline',
    '--output=jsonpath={..host} {..service.name} {..port.name}',
  );
  assert.equal(route, `${HOST} tideline ${port}`);
  assert.equal(await statusOf(`${tideline.url}/api/v1/report`, { ...headers, host: HOST }), 200);
  return tideline;
}

async function install(databaseUrl: string): Promise<void> {
  await kubectl('apply', '--server-side', '--filename', definitions ?? '');
  await kubectl('wait', '--for=condition=Established', 'crd', '--all');
  await kubectl('label', 'namespace', 'default', 'pod-security.kubernetes.io/enforce=restricted');
  const secrets = {
    tideline: '--from-literal=TIDELINE_ADMIN_PASSWORD=a-password-for-this-trial',
    scrape: `--from-literal=token=${newToken()}\n`,
    database: `--from-literal=url=${databaseUrl.replace(root.certificate, '/etc/database-ca/ca.crt')}`,
    'database-ca': `--from-file=ca.crt=${root.certificate}`,
  };
  for (const [name, from] of Object.entries(secrets))
    await kubectl('create', 'secret', 'generic', name, from);
  const values = {
    envSecret: 'tideline',
    config: { interval: '2s', timeout: '15s', clusters: [{ brokers: kafka.brokers }] },
    ingress: { host: HOST, className: 'nginx', tlsSecret: 'tls', annotations: { 'example.com/on': true } },
    serviceMonitor: { enabled: true, tokenSecret: 'scrape', partitions: true, labels: { release: 'watch' } },
    prometheusRule: { enabled: true, retention: true },
    extraVolumes: [{ name: 'database-ca', secret: { secretName: 'database-ca' } }],
    extraVolumeMounts: [{ name: 'database-ca', mountPath: '/etc/database-ca' }],
  };
  writeFileSync(join(directory, 'values.json'), JSON.stringify(values));
  await helm('install', 'tideline', CHART, '--values=values.json');
  // Helm lets a field that the server does not know pass with a warning.
  writeFileSync(join(directory, 'manifest.yaml'), await helm('get', 'manifest', 'tideline'));
  const accepted = await kubectl(
    'apply',
    '--dry-run=server',
    '--validate=strict',
    '--filename=manifest.yaml',
    '--output=name',
  );
  const { gitVersion } = JSON.parse(await kubectl('get', '--raw', '/version'));
  say(`Kubernetes ${gitVersion} has ${accepted.trim().split('\n').join(', ')}`);

  const { spec } = await getObject<{ spec: object }>(cluster, 'prometheusrule', 'tideline');
  writeFileSync(join(directory, 'rules.json'), JSON.stringify(spec));
  const checked = execFileSync('promtool', ['check', 'rules', 'rules.json'], { cwd: directory });
  say(`promtool on the stored rules: ${String(checked).trim().split('\n').at(-1)?.trim()}`);
}

try {
  const databaseUrl = pooler.urlOf(await postgres.createDatabase());
  await install(databaseUrl);
  const upgrade = (settings: string) =>
    helm('upgrade', 'tideline', CHART, '--reuse-values', `--set=${settings}`);
  const [first] = await Promise.all((await podsThat('start', 1)).map(serve));
  say('A pod on SQLite answers its probes, the Ingress host and the scrape');

  await upgrade('postgresql.urlSecret=database,postgresql.moveHistory=true');
  const [job] = await Promise.all((await podsThat('move', 1)).map((pod) => stagePod(cluster, pod)));
  assert(first && job);
  assert.match((await runTideline(job.args, job.options)).stderr, /Stop Tideline first/);
  await first.stop();
  const moved = await runTideline(job.args, job.options);
  assert.equal(moved.code, 0, moved.stderr);
  say(`The Job is refused until that pod stops. Then: ${/^Moved.*/m.exec(moved.stdout)}`);
  const movedAt = Date.now();

  await upgrade('postgresql.moveHistory=false,replicas=2');
  const pair = await Promise.all((await podsThat('start', 2)).map(serve));
  const store = await openStore(databaseUrl);
  try {
    const polls = async () => (await store.history.polls({ cluster: 'default', limit: 1000 })).items;
    const holders = () => pair.filter((one) => one.output().includes('watching this cluster'));
    await waitFor('a poll on PostgreSQL', async () =>
      (await polls()).some(({ sampledAt }) => sampledAt > movedAt),
    );
    assert(
      (await polls()).some(({ sampledAt }) => sampledAt < movedAt),
      'The history did not come along',
    );
    assert.equal(holders().length, 1);
    await holders()[0]?.stop();
    const stoppedAt = Date.now();
    await waitFor("the standby's poll", async () =>
      (await polls()).some(({ sampledAt }) => sampledAt > stoppedAt),
    );
    assert(pair.some((one) => one.output().includes('taking over this cluster')));
    say(
      'Two pods share PostgreSQL through PgBouncer, with the history. One held the lease, and the other took over.',
    );
  } finally {
    await store.close();
  }

  await helm('uninstall', 'tideline');
  const kinds =
    'deployments,jobs,services,ingresses,configmaps,servicemonitors,prometheusrules,persistentvolumeclaims';
  const left = await kubectl('get', kinds, '--selector=app.kubernetes.io/name=tideline', '--output=name');
  assert.equal(left.trim(), 'persistentvolumeclaim/tideline');
  say('Uninstalled, and only the volume claim is left');
} finally {
  await Promise.all(running.map((tideline) => tideline.stop()));
  await pooler.stop();
  await Promise.all([cluster.stop(), kafka.stop(), postgres.stop()]);
}

import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { condaProgram } from './conda-program';
import { freePort } from './free-port';
import { Sandbox } from './jvm/sandbox';
import { issueCertificate } from './security/authority';
import { waitFor } from './wait-for';

/** A control plane on loopback. It has no node, so pods are admitted and stored, and never run. */
export interface LabKubernetes {
  directory: string;
  /** Both give what the command printed, and reach this cluster whatever the user's own kubeconfig says. */
  kubectl(...args: string[]): Promise<string>;
  helm(...args: string[]): Promise<string>;
  stop(): Promise<void>;
}

/** Those that turn a chart's objects into pods, and clear them away. */
const CONTROLLERS = 'deployment,replicaset,job,serviceaccount,garbagecollector';

async function startIn(sandbox: Sandbox): Promise<LabKubernetes> {
  const { directory } = sandbox;
  const authority = await issueCertificate(directory, '/CN=lab', null);
  const server = await issueCertificate(directory, '/CN=api', authority, { alternativeName: 'IP:127.0.0.1' });
  const admin = await issueCertificate(directory, '/O=system:masters/CN=admin', authority);
  const [etcd, peer, port] = [
    `http://127.0.0.1:${await freePort()}`,
    `http://127.0.0.1:${await freePort()}`,
    await freePort(),
  ];
  const kubeconfig = join(directory, 'kubeconfig');
  writeFileSync(
    kubeconfig,
    JSON.stringify({
      clusters: [
        {
          name: 'lab',
          cluster: { server: `https://127.0.0.1:${port}`, 'certificate-authority': authority.certificate },
        },
      ],
      users: [{ name: 'lab', user: { 'client-certificate': admin.certificate, 'client-key': admin.key } }],
      contexts: [{ name: 'lab', context: { cluster: 'lab', user: 'lab' } }],
      'current-context': 'lab',
    }),
  );
  const client = async (name: 'kubectl' | 'helm') => {
    const command = ['-i', `HOME=${directory}`, `KUBECONFIG=${kubeconfig}`, await condaProgram(name)];
    return async (...args: string[]): Promise<string> =>
      (await sandbox.start('env', [...command, ...args]).succeeded(`${name} ${args[0]}`)).stdout;
  };
  const [kubectl, helm] = [await client('kubectl'), await client('helm')];

  const store = sandbox.start(await condaProgram('etcd'), [
    `--listen-client-urls=${etcd}`,
    `--advertise-client-urls=${etcd}`,
    `--listen-peer-urls=${peer}`,
    `--initial-advertise-peer-urls=${peer}`,
    `--initial-cluster=default=${peer}`,
  ]);
  const api = sandbox.start(await condaProgram('kube-apiserver'), [
    `--etcd-servers=${etcd}`,
    '--bind-address=127.0.0.1',
    '--advertise-address=127.0.0.1',
    // It refuses to publish a loopback address.
    '--endpoint-reconciler-type=none',
    `--secure-port=${port}`,
    `--tls-cert-file=${server.certificate}`,
    `--tls-private-key-file=${server.key}`,
    `--client-ca-file=${authority.certificate}`,
    '--authorization-mode=RBAC',
    '--service-account-issuer=lab',
    `--service-account-key-file=${server.certificate}`,
    `--service-account-signing-key-file=${server.key}`,
    '--service-cluster-ip-range=10.0.0.0/24',
  ]);
  const ended = () => [store, api].find(({ running }) => !running);
  await waitFor('the API server', async () => ended() ?? kubectl('get', '--raw', '/readyz'), 180_000);
  if (ended()) throw new Error(`Kubernetes did not start:\n${ended()?.tail}`);
  sandbox.start(await condaProgram('kube-controller-manager'), [
    `--kubeconfig=${kubeconfig}`,
    `--controllers=${CONTROLLERS}`,
    '--secure-port=0',
    '--leader-elect=false',
  ]);
  return { directory, kubectl, helm, stop: () => sandbox.close() };
}

export async function startKubernetes(): Promise<LabKubernetes> {
  const sandbox = new Sandbox();
  return startIn(sandbox).catch(async (error: unknown) => {
    await sandbox.close();
    throw error;
  });
}

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { LabKubernetes } from '@tideline/lab';
import type { RunOptions } from '@tideline/tooling';

interface Probe {
  httpGet: { path: string };
}

interface Container {
  args: string[];
  env: { name: string; value?: string; valueFrom?: { secretKeyRef: { name: string; key: string } } }[];
  envFrom?: { secretRef: { name: string } }[];
  volumeMounts: { name: string; mountPath: string }[];
  ports?: { name: string }[];
  startupProbe?: Probe;
  livenessProbe?: Probe;
  readinessProbe?: Probe;
}

export interface Pod {
  metadata: { name: string; labels: Record<string, string>; deletionTimestamp?: string };
  spec: {
    containers: [Container];
    volumes: {
      name: string;
      configMap?: { name: string };
      secret?: { secretName: string };
      persistentVolumeClaim?: { claimName: string };
    }[];
  };
}

/** The image's working directory. */
const WORKING_DIRECTORY = '/var/lib/tideline';

export async function getObject<Shape>(cluster: LabKubernetes, ...what: string[]): Promise<Shape> {
  return JSON.parse(await cluster.kubectl('get', ...what, '--output=json'));
}

export async function dataOf(
  cluster: LabKubernetes,
  kind: 'secret' | 'configmap',
  name: string,
): Promise<Record<string, string>> {
  const { data } = await getObject<{ data: Record<string, string> }>(cluster, kind, name);
  const decode = (text: string): string =>
    kind === 'secret' ? Buffer.from(text, 'base64').toString() : text;
  return Object.fromEntries(Object.entries(data).map(([key, text]) => [key, decode(text)]));
}

/**
 * Does a kubelet's part for the built program: gives it the pod's arguments, variables and files, as the API server
 * holds them. Each volume is a folder, and the paths that name it are rewritten. It leaves out where to listen.
 */
export async function stagePod(
  cluster: LabKubernetes,
  { metadata, spec }: Pod,
): Promise<{ args: string[]; options: RunOptions }> {
  const [container] = spec.containers;
  const folders = new Map<string, string>();
  const files = new Map<string, string>();
  for (const { name, mountPath } of container.volumeMounts) {
    const {
      configMap,
      secret,
      persistentVolumeClaim: claim,
    } = spec.volumes.find((one) => one.name === name) ?? {};
    if (claim) await getObject(cluster, 'persistentvolumeclaim', claim.claimName);
    const folder = join(cluster.directory, claim?.claimName ?? join(metadata.name, name));
    mkdirSync(folder, { recursive: true });
    folders.set(mountPath, folder);
    const data = {
      ...(configMap && (await dataOf(cluster, 'configmap', configMap.name))),
      ...(secret && (await dataOf(cluster, 'secret', secret.secretName))),
    };
    for (const [key, text] of Object.entries(data)) files.set(join(folder, key), text);
  }
  const onThisMachine = (text: string): string =>
    text.replace(/\/etc\/[\w-]+/g, (path) => folders.get(path) ?? path);
  for (const [path, text] of files) writeFileSync(path, onThisMachine(text));

  const env: Record<string, string> = {};
  for (const { secretRef } of container.envFrom ?? []) {
    Object.assign(env, await dataOf(cluster, 'secret', secretRef.name));
  }
  for (const { name, value, valueFrom } of container.env) {
    const from = valueFrom?.secretKeyRef;
    env[name] = onThisMachine((from ? (await dataOf(cluster, 'secret', from.name))[from.key] : value) ?? '');
  }
  const args = container.args.filter(
    (word, index, all) => word !== '--listen' && all[index - 1] !== '--listen',
  );
  const directory = folders.get(WORKING_DIRECTORY) ?? join(cluster.directory, metadata.name);
  return { args: args.map(onThisMachine), options: { env, directory } };
}

import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { hashToken, isKnownHost, loadConfig } from '@tideline/config';
import { canGetProgram, condaProgram } from '@tideline/lab';
import { temporaryFolder } from '@tideline/testing';
import { beforeAll, describe, expect, it } from 'vitest';
import { parse, parseAllDocuments } from 'yaml';

const DEPLOY = join(import.meta.dirname, '../../deploy');
const TOKEN = 'a-token-that-is-long-enough-to-scrape-with';

const isSkipped = !canGetProgram('helm') && !process.env.CI;
if (isSkipped) process.stderr.write('\nNOT TESTED: the Helm chart. Put helm or micromamba on PATH.\n\n');

describe.skipIf(isSkipped)('the Helm chart', () => {
  let helm: string;
  beforeAll(async () => {
    helm = await condaProgram('helm');
  });

  /** Its objects, by kind. */
  function render(values: object) {
    const command = ['template', 'watch', join(DEPLOY, 'helm/tideline'), '--namespace=ops', '--values=-'];
    const text = execFileSync(helm, command, {
      input: JSON.stringify(values),
      encoding: 'utf8',
      stdio: 'pipe',
    });
    const objects = parseAllDocuments(text).map((document) => document.toJS());
    return Object.fromEntries(objects.map((object) => [object.kind, object]));
  }

  it('needs no operator or controller by default', () => {
    expect(Object.keys(render({})).sort()).toEqual([
      'ConfigMap',
      'Deployment',
      'PersistentVolumeClaim',
      'Service',
    ]);
  });

  it("gives Tideline a config that lets in the ServiceMonitor's token, at the Ingress's host too", () => {
    const { ConfigMap, Deployment, Ingress, Service, ServiceMonitor } = render({
      config: {
        publicUrl: 'https://elsewhere.example',
        auth: { tokens: [{ name: 'own', token: `${TOKEN}-2` }] },
      },
      ingress: { host: 'tideline.example', annotations: { on: true } },
      serviceMonitor: { enabled: true, tokenSecret: 'scrape', tokenKey: 'key', labels: { release: 1 } },
    });
    const [endpoint] = ServiceMonitor.spec.endpoints;
    expect(endpoint.authorization.credentials).toEqual({ name: 'scrape', key: 'key' });
    expect(endpoint.port).toBe(Service.spec.ports[0].name);
    expect(Service.metadata.labels).toMatchObject(ServiceMonitor.spec.selector.matchLabels);
    expect([ServiceMonitor.metadata.labels.release, Ingress.metadata.annotations.on]).toEqual(['1', 'true']);
    expect(Ingress.spec.rules[0].http.paths[0].backend.service.name).toBe(Service.metadata.name);

    const { volumes, containers } = Deployment.spec.template.spec;
    expect(volumes).toContainEqual({ name: 'scrape-token', secret: { secretName: 'scrape' } });
    const [{ volumeMounts, env }] = containers;
    const { mountPath } = volumeMounts.find(({ name }: { name: string }) => name === 'scrape-token');
    const directory = temporaryFolder();
    writeFileSync(join(directory, 'key'), `${TOKEN}\n`);
    writeFileSync(join(directory, 'config'), ConfigMap.data['tideline.yaml'].replace(mountPath, directory));
    const config = loadConfig({ config: 'config' }, { directory, env: { [env[0].name]: env[0].value } });
    expect(config.auth.tokens).toMatchObject([
      { name: 'own' },
      { name: 'service-monitor', role: 'viewer', tokenHash: hashToken(TOKEN) },
    ]);
    for (const host of ['10.1.2.3:9480', 'watch-tideline.ops.svc', 'tideline.example']) {
      expect(isKnownHost(config, host), host).toBe(true);
    }
  });

  it("ships the tested rules, and those that repeat Tideline's alerts only when asked", () => {
    const { groups } = parse(readFileSync(join(DEPLOY, 'prometheus/rules.yml'), 'utf8'));
    const groupsWith = (retention: boolean) =>
      render({ prometheusRule: { enabled: true, retention } }).PrometheusRule.spec.groups;
    expect(groupsWith(true)).toEqual(groups);
    expect(groupsWith(false)).toMatchObject([{ name: 'tideline-health' }]);
  });

  it('stops the pods while a Job moves the history from their volume', () => {
    const { Deployment, Job, PersistentVolumeClaim } = render({
      postgresql: { urlSecret: 'db', moveHistory: true },
    });
    const { containers, volumes } = Job.spec.template.spec;
    expect(Deployment.spec.replicas).toBe(0);
    expect(containers[0].args[0]).toBe('move');
    expect(containers[0].env.at(-1)).toMatchObject({ name: 'TIDELINE_MOVE_TO' });
    expect(volumes.at(-1).persistentVolumeClaim.claimName).toBe(PersistentVolumeClaim.metadata.name);
  });

  it("renders from 0.1.0's values alone, as `helm upgrade --reuse-values` has it", () => {
    // A null takes a default away.
    const released = { serviceMonitor: null, prometheusRule: null, postgresql: { moveHistory: null } };
    expect(render(released)).toEqual(render({}));
    const serviceMonitor = { enabled: true, tokenSecret: 'scrape', tokenKey: null, labels: null };
    const { ConfigMap, ServiceMonitor } = render({ ...released, serviceMonitor });
    expect(ServiceMonitor.spec.endpoints[0].authorization.credentials.key).toBe('token');
    expect(ConfigMap.data['tideline.yaml']).toContain('file: /etc/scrape-token/token\n');
  });

  it.each([
    [{ replicas: 2 }, 'SQLite allows one replica'],
    [{ serviceMonitor: { enabled: true } }, 'serviceMonitor.tokenSecret'],
    [{ postgresql: { moveHistory: true } }, 'needs postgresql.urlSecret'],
  ])('refuses %j, which could not work', (values, cause) => {
    expect(() => render(values)).toThrow(cause);
  });
});

import { execFileSync, execSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer, get, request, type Server } from 'node:http';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { chromium } from '@playwright/test';
import { freePort } from '@tideline/lab';
import { type RunningTideline, runTideline, startTideline } from '@tideline/tooling';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { type IdentityProvider, startIdentityProvider } from '../testing/identity-provider';
import { Visitor } from '../testing/visitor';

const PROGRAM = fileURLToPath(new URL('../../../../../dist/cli.mjs', import.meta.url));
const password = 'a long password';
const silence = { match: { group: 'billing' }, endsAt: 'now+1h', reason: 'upgrade' };

const servers: RunningTideline[] = [];
let provider: IdentityProvider;
let proxy: Server;
let publicUrl: string;
let token: string;

/** A reverse proxy that replaces `Host`, and sends each request to the other web server. */
async function startProxy(port: number): Promise<Server> {
  let turn = 0;
  const server = createServer((incoming, outgoing) => {
    const target = new URL(incoming.url!, servers[turn++ % servers.length]!.url);
    const headers = { ...incoming.headers, host: target.host };
    incoming.pipe(
      request(target, { method: incoming.method, headers }, (answer) =>
        answer.pipe(outgoing.writeHead(answer.statusCode!, answer.headers)),
      ),
    );
  });
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}

beforeAll(async () => {
  const port = await freePort();
  publicUrl = `http://127.0.0.1:${port}`;
  proxy = await startProxy(port);
  provider = await startIdentityProvider(`${publicUrl}/auth/oidc/callback`);
  const hash = execFileSync(process.execPath, [PROGRAM, 'auth', 'hash-password'], { input: `${password}\n` });
  const { stdout } = await runTideline(['auth', 'new-token', 'wall']);
  token = /tideline_\S+/.exec(stdout)![0];
  const auth = {
    users: [{ name: 'on-call', role: 'operator', passwordHash: String(hash).trim() }],
    tokens: [{ name: 'wall', tokenHash: /sha256:\w+/.exec(stdout)![0] }],
    oidc: {
      ...provider.settings,
      operators: { groups: ['platform'] },
      viewers: { emails: ['dev*@example.com'] },
    },
    trustedProxies: ['127.0.0.1'],
  };
  servers.push(await startTideline(['web'], { config: { publicUrl, auth } }));
  servers.push(
    await startTideline(['web'], { config: { publicUrl, auth, database: servers[0]!.databaseUrl } }),
  );
});

afterAll(async () => {
  proxy?.close().closeAllConnections();
  provider?.stop();
  for (const server of servers.reverse()) await server.stop();
});

function post(visitor: Visitor, path: string, body: object, headers: object = {}): Promise<Response> {
  return visitor.fetch(`${publicUrl}/api/v1${path}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json', origin: publicUrl, ...headers },
    body: JSON.stringify(body),
  });
}

async function userOf(visitor: Visitor): Promise<unknown> {
  return (await (await visitor.fetch(`${publicUrl}/api/v1/session`)).json()).user;
}

it('refuses to start on an open address without sign-in', async () => {
  const { code, stderr } = await runTideline(['web', '--listen', `0.0.0.0:${await freePort()}`]);
  expect(code).not.toBe(0);
  expect(stderr).toMatch(/^.*needs sign-in.*--no-auth.*\n$/);
});

describe('two web servers behind a proxy', () => {
  it('send a stranger to sign in, and keep the link', async () => {
    const page = await new Visitor().fetch(`${publicUrl}/topic?topic=orders`);
    const location = new URL(page.headers.get('location')!, publicUrl);
    expect(location.href).toBe(`${publicUrl}/sign-in?next=%2Ftopic%3Ftopic%3Dorders`);
    expect((await fetch(location)).headers.get('x-frame-options')).toBe('SAMEORIGIN');
  });

  it('answer only the probes under an unknown host name', async () => {
    const statusOf = async (path: string): Promise<number> => {
      const [answer] = await once(
        get(servers[0]!.url + path, { headers: { host: 'other.example' } }),
        'response',
      );
      return answer.resume().statusCode;
    };
    const paths = ['/healthz', '/readyz', '/', '/sign-in', '/api/v1/session', '/metrics', '/auth/oidc/start'];
    expect(await Promise.all(paths.map(statusOf))).toEqual([200, 200, 421, 421, 421, 421, 421]);
  });

  it("share a password's session, and record who made a change from where", async () => {
    const visitor = new Visitor();
    expect((await post(visitor, '/session', { name: 'on-call', password })).status).toBe(200);
    expect((await post(visitor, '/silences', silence, { 'x-forwarded-for': '192.0.2.7' })).status).toBe(201);
    expect((await post(visitor, '/silences', silence, { origin: 'https://other.example' })).status).toBe(403);
    const { changes } = await (await visitor.fetch(`${publicUrl}/api/v1/changes`)).json();
    expect(changes).toMatchObject([{ author: 'on-call', address: '192.0.2.7', operation: 'addSilence' }]);
  });

  it('count failed sign-ins together', async () => {
    const statuses: number[] = [];
    for (let attempt = 0; attempt < 6; attempt++) {
      const guess = { name: 'on-call', password: 'a wrong guess' };
      statuses.push(
        (await post(new Visitor(), '/session', guess, { 'x-forwarded-for': '192.0.2.8' })).status,
      );
    }
    expect(statuses).toEqual([401, 401, 401, 401, 401, 429]);
  });

  it("let a viewer's token read, and no more", async () => {
    const headers = { authorization: `Bearer ${token}` };
    expect((await fetch(`${publicUrl}/metrics`)).status).toBe(401);
    expect((await fetch(`${publicUrl}/api/v1/openapi.json`, { headers })).status).toBe(200);
    expect((await post(new Visitor(), '/silences', silence, headers)).status).toBe(403);
  });

  it('refuse a body over the limit that declares no length', async () => {
    const body = new Blob(['x'.repeat(100_000)]).stream();
    const init = { method: 'POST', body, duplex: 'half' };
    expect((await fetch(`${servers[0]!.url}/api/v1/session`, init)).status).toBe(413);
  });

  it.each([
    ['platform', '/alerts?id=1', { name: 'platform@example.com', role: 'operator' }],
    ['developer', '/alerts?id=1', { name: 'developer@example.com', role: 'viewer' }],
    ['guest', '/sign-in?error=denied&next=%2Falerts%3Fid%3D1', null],
  ])('sign %s in through OpenID Connect, as far as the settings allow', async (login, landing, user) => {
    const visitor = new Visitor();
    const callback = await visitor.signInAtProvider(
      `${publicUrl}/auth/oidc/start?next=%2Falerts%3Fid%3D1`,
      login,
    );
    expect((await visitor.fetch(callback)).headers.get('location')).toBe(landing);
    expect(await userOf(visitor)).toEqual(user);
  });

  it("take a provider's answer only from the browser that asked for it", async () => {
    const callback = await new Visitor().signInAtProvider(`${publicUrl}/auth/oidc/start`, 'platform');
    const other = new Visitor();
    await other.fetch(`${publicUrl}/auth/oidc/start?next=%2Flosses`);
    expect((await other.fetch(callback)).headers.get('location')).toBe(
      '/sign-in?error=failed&next=%2Flosses',
    );
    expect(await userOf(other)).toBeNull();
  });

  it('bring a browser back to its link, by password and by single sign-on', async () => {
    const executablePath =
      process.env.CHROMIUM_PATH ??
      execSync('command -v chromium || command -v chromium-browser', { encoding: 'utf8' }).trim();
    const args = [
      '--disable-background-networking',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ];
    const browser = await chromium.launch({ executablePath, args });
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(120_000);
    const link = `${publicUrl}/trends?period=30d`;
    const signedIn = async (): Promise<string> => {
      await page.waitForURL(link);
      return (await (await page.request.get(`${publicUrl}/api/v1/session`)).json()).user.name;
    };

    await page.goto(link);
    await page.getByLabel('Name').fill('on-call');
    await page.getByLabel('Password').fill(password);
    await page.getByRole('button', { name: 'Sign in' }).click();
    expect(await signedIn()).toBe('on-call');

    await page.getByRole('button', { name: /sign out/i }).click();
    await page.waitForURL(/sign-in/);
    await page.goto(link);
    await page.getByRole('link', { name: 'Use single sign-on' }).click();
    await page.locator('[name=login]').fill('platform');
    await page.locator('[name=password]').fill('-');
    await page.getByRole('button', { name: 'Sign-in' }).click();
    await page.getByRole('button', { name: 'Continue' }).click();
    expect(await signedIn()).toBe('platform@example.com');
  });

  it('answer a path that cannot be decoded in the one error shape', async () => {
    const answer = await fetch(`${publicUrl}/api/v1/alerts/%ff`);
    expect(await answer.json()).toMatchObject({ error: { code: 'not-found' } });
  });

  it('keep secrets out of the log and the database', async () => {
    const signedIn = await post(new Visitor(), '/session', { name: 'on-call', password });
    const cookie = /=([^;]+)/.exec(signedIn.headers.get('set-cookie')!)![1]!;
    const data = join(servers[0]!.directory, 'tideline-data');
    const files = readdirSync(data).map((name) => readFileSync(join(data, name), 'latin1'));
    const written = [...files, ...servers.map((server) => server.output())].join('');
    expect(written).toContain('on-call');
    for (const secret of [password, 'a wrong guess', token, cookie, provider.settings.clientSecret]) {
      expect(written.includes(secret), secret).toBe(false);
    }
  });
});

import { existsSync, readFileSync } from 'node:fs';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { type Address, UserError } from '@tideline/core';

export type PageHandler = (request: IncomingMessage, response: ServerResponse) => Promise<void>;

type CreateNextApp = (options: { dir: string; dev: false; hostname: string; port: number }) => {
  prepare(): Promise<void>;
  getRequestHandler(): PageHandler;
};

/**
 * Loads the standalone build that ships beside this bundle. Its own `server.js` is not used, because that
 * takes over signals, the working directory and the errors of listening.
 */
export async function loadNextApp({ host, port }: Address): Promise<PageHandler> {
  const dir = fileURLToPath(new URL('web/apps/web', import.meta.url));
  const manifest = join(dir, '.next', 'required-server-files.json');
  if (!existsSync(manifest)) {
    throw new UserError('the dashboard is not built; run `npm run build`, then dist/cli.mjs');
  }
  const { config } = JSON.parse(readFileSync(manifest, 'utf8')) as { config: unknown };
  Object.assign(process.env, {
    NODE_ENV: 'production',
    NEXT_TELEMETRY_DISABLED: '1',
    __NEXT_PRIVATE_STANDALONE_CONFIG: JSON.stringify(config),
  });
  const createApp = createRequire(join(dir, 'server.js'))('next') as CreateNextApp;
  const app = createApp({ dir, dev: false, hostname: host, port });
  await app.prepare();
  return app.getRequestHandler();
}

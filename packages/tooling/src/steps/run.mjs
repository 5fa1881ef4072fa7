import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { accessSync, constants, existsSync, mkdtempSync, openSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('../../../..', import.meta.url));

export const BUILT_PROGRAM = join(ROOT, 'dist', 'cli.mjs');

const STANDARD_ERROR = 2;

const TOOL_ENV = {
  PATH: [join(ROOT, 'node_modules', '.bin'), process.env.PATH].join(delimiter),
  TURBO_TELEMETRY_DISABLED: '1',
  NEXT_TELEMETRY_DISABLED: '1',
  CHECKPOINT_DISABLE: '1',
};

/**
 * Progress goes to standard error, so that `npm start` and `npm pack` keep standard output for their results.
 * @param {string} message
 * @returns {void}
 */
export function announce(message) {
  process.stderr.write(`==> ${message}\n`);
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  process.stderr.write(`${message}\n`);
  process.exit(1);
}

/**
 * Runs a tool in the repository's root, and ends this script if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {{ env?: Record<string, string>, isResult?: boolean }} [options] `isResult` keeps standard output.
 * @returns {void}
 */
export function run(command, args, { env = {}, isResult = false } = {}) {
  const { status, signal, error } = spawnSync(command, args, {
    cwd: ROOT,
    env: { ...process.env, ...TOOL_ENV, ...env },
    stdio: ['inherit', isResult ? 'inherit' : STANDARD_ERROR, 'inherit'],
  });
  if (status !== 0)
    fail(`${command} ${args.join(' ')} failed: ${error?.message ?? signal ?? `exit ${status}`}`);
}

/**
 * Starts a tool beside the steps that follow. The function that it gives waits for the tool, prints its output, and
 * ends this script if it failed.
 * @param {string} command
 * @param {string[]} args
 * @returns {() => Promise<void>}
 */
export function runAside(command, args) {
  // A pipe would fill up while `run` blocks this process.
  const folder = mkdtempSync(join(tmpdir(), 'tideline-aside-'));
  const log = join(folder, 'output');
  const output = openSync(log, 'w');
  const env = { ...process.env, ...TOOL_ENV };
  const child = spawn(command, args, { cwd: ROOT, env, stdio: ['ignore', output, output] });
  const ended = once(child, 'exit');
  process.once('exit', () => {
    child.kill();
    rmSync(folder, { recursive: true, force: true });
  });
  return async () => {
    const [status, signal] = await ended;
    await new Promise((written) => process.stdout.write(readFileSync(log), written));
    if (status !== 0) fail(`${command} ${args.join(' ')} failed: ${signal ?? `exit ${status}`}`);
  };
}

/**
 * What a tool prints; empty if it fails.
 * @param {string} command
 * @param {string[]} args
 * @returns {string}
 */
export function outputOf(command, args) {
  const env = { ...process.env, ...TOOL_ENV };
  const { status, stdout } = spawnSync(command, args, {
    cwd: ROOT,
    env,
    encoding: 'utf8',
    maxBuffer: 2 ** 26,
  });
  return status === 0 ? stdout : '';
}

/**
 * @param {string} path
 * @returns {string | null}
 */
export function contentOf(path) {
  return existsSync(path) ? readFileSync(path, 'utf8') : null;
}

/**
 * @param {string} name
 * @returns {boolean}
 */
export function isOnPath(name) {
  return (process.env.PATH ?? '').split(delimiter).some((folder) => {
    try {
      accessSync(join(folder, name), constants.X_OK);
      return true;
    } catch {
      return false;
    }
  });
}

import { type ChildProcess, fork } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { type FlagValues, variableOf } from '@tideline/config';
import { SECOND } from '@tideline/core';
import { waitAtMost } from '@tideline/io';
import { ReportedFailure } from '../cli/errors';
import type { Logger } from '../log';

const FIRST_RESTART_MS = SECOND;
const SLOWEST_RESTART_MS = 30 * SECOND;
const STOP_GRACE_MS = 20 * SECOND;

/** Tells the supervisor, if there is one, that this process has started well. */
export function reportReady(): void {
  if (process.connected) process.send?.('ready');
}

/** A `tideline agent` or `tideline web` that is started again whenever it ends unasked. */
export class SupervisedProcess {
  private child: ChildProcess | null = null;
  private exited: Promise<unknown> = Promise.resolve();
  private restartTimer: NodeJS.Timeout | undefined;
  private restartMs = FIRST_RESTART_MS;
  private stopping = false;
  private hasBeenReady = false;
  private isReady = false;

  constructor(
    private readonly args: readonly string[],
    private readonly flags: FlagValues,
    private readonly log: Logger,
  ) {}

  /**
   * False if it was stopped meanwhile. Fails if the process ends before it is ready: a bad setting would only
   * fail again.
   */
  async start(): Promise<boolean> {
    const isReady = !this.stopping && (await this.spawn());
    if (!isReady && !this.stopping) throw new ReportedFailure();
    return !this.stopping;
  }

  /** SIGHUP would end a process that is still starting, and that one reads the config anyway. */
  reload(): void {
    if (this.isReady) this.child?.kill('SIGHUP');
  }

  async stop(): Promise<void> {
    this.stopping = true;
    clearTimeout(this.restartTimer);
    this.child?.kill('SIGTERM');
    if ((await waitAtMost(STOP_GRACE_MS, this.exited)) === null) this.child?.kill('SIGKILL');
    await this.exited;
  }

  private spawn(): Promise<boolean> {
    // Flags travel as variables, so that a database password is not repeated in the process list.
    const variables = Object.entries(this.flags).map(([name, value]) => [variableOf(name), value]);
    const child = fork(fileURLToPath(new URL('cli.mjs', import.meta.url)), this.args, {
      env: { ...process.env, ...Object.fromEntries(variables) },
      stdio: ['ignore', 'inherit', 'inherit', 'ipc'],
    });
    const startedAt = performance.now();
    this.child = child;
    this.exited = new Promise<string>((resolve) => {
      child.once('exit', (code, signal) => resolve(signal ?? `exit code ${code}`));
      child.on('error', (error) => resolve(error.message));
    }).then((how) => this.onEnd(how, performance.now() - startedAt));
    return new Promise((resolve) => {
      child.once('message', () => {
        this.hasBeenReady = true;
        this.isReady = true;
        resolve(true);
      });
      void this.exited.then(() => resolve(false));
    });
  }

  private onEnd(how: string, livedMs: number): void {
    this.child = null;
    this.isReady = false;
    if (this.stopping || !this.hasBeenReady) return;
    if (livedMs > 2 * SLOWEST_RESTART_MS) this.restartMs = FIRST_RESTART_MS;
    this.restartTimer = setTimeout(() => {
      this.log.error(`the ${this.args[0]} process ended (${how}); starting it again`);
      void this.spawn();
    }, this.restartMs);
    this.restartMs = Math.min(2 * this.restartMs, SLOWEST_RESTART_MS);
  }
}

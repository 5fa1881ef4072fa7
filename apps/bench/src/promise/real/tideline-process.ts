import { readFileSync } from 'node:fs';
import { waitFor } from '@tideline/lab';
import { type RunningTideline, startTideline } from '@tideline/tooling';

/** One world's `tideline start`, through all its lives. */
export class TidelineProcess {
  private running: RunningTideline | null = null;
  private printed = '';

  constructor(
    private readonly directory: string,
    private readonly config: object,
  ) {}

  get output(): string {
    return this.printed + (this.running?.output() ?? '');
  }

  /** Resolves once the agent runs, which is a while after the dashboard answers. */
  async start(): Promise<void> {
    const running = await startTideline(['start'], { directory: this.directory, config: this.config });
    this.running = running;
    await waitFor('the agent to start', () => running.output().includes('Tideline is running')).catch(
      (cause: unknown) => {
        throw new Error(`The agent did not start:\n${running.output()}`, { cause });
      },
    );
  }

  /** Its children go first, as they would stop in good order on finding their supervisor gone. */
  async kill(): Promise<void> {
    const { running } = this;
    if (!running) return;
    this.running = null;
    try {
      const children = readFileSync(`/proc/${running.pid}/task/${running.pid}/children`, 'utf8');
      for (const pid of children.match(/\d+/g) ?? []) process.kill(Number(pid), 'SIGKILL');
    } finally {
      await running.stop('SIGKILL');
      this.printed += running.output();
    }
  }
}

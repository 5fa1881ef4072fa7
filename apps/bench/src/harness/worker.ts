import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { type Usage, usageOf } from './process-usage';

type Commands<Of> = { [Name in keyof Of]: (...args: never[]) => unknown };

/** A process that runs the commands which its entry file gives to `serve`, one at a time. */
export class Worker<Served extends Commands<Served>> {
  private readonly child: ChildProcess;
  private readonly ended: Promise<unknown>;

  /** `script` comes from `bundle`. */
  constructor(script: string) {
    this.child = fork(script, { execArgv: [], serialization: 'advanced' });
    this.ended = once(this.child, 'close');
  }

  /** Rejects if the process ends without an answer. */
  call<Name extends keyof Served & string>(
    name: Name,
    ...args: Parameters<Served[Name]>
  ): Promise<Awaited<ReturnType<Served[Name]>>> {
    return new Promise((resolve, reject) => {
      const fail = (): void => reject(new Error(`The worker process ended during "${name}".`));
      this.child.once('close', fail);
      this.child.once('message', ({ result }: { result: Awaited<ReturnType<Served[Name]>> }) => {
        this.child.off('close', fail);
        resolve(result);
      });
      this.child.send({ name, args }, (error) => error && fail());
    });
  }

  usage(): Usage {
    return usageOf(this.child.pid ?? 0);
  }

  async kill(): Promise<void> {
    this.child.kill('SIGKILL');
    await this.ended;
  }
}

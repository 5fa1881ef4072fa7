import type { Program } from '../jvm/program';
import type { BrokerPlan } from './options';
import { HOST } from './server-properties';

export interface BrokerControls {
  launch(): Program;
  /** Resolves when the cluster lists the broker. */
  ready(broker: LabBroker): Promise<void>;
}

/** One broker's JVM. Its ports and data stay the same across restarts. */
export class LabBroker implements BrokerPlan {
  readonly id: number;
  readonly ports: BrokerPlan['ports'];
  readonly logDirs: string[];
  readonly #controls: BrokerControls;
  #program: Program;
  #frozen = false;

  constructor(plan: BrokerPlan, controls: BrokerControls) {
    this.id = plan.id;
    this.ports = plan.ports;
    this.logDirs = plan.logDirs;
    this.#controls = controls;
    this.#program = controls.launch();
  }

  get pid(): number | undefined {
    return this.#program.pid;
  }

  /** Neither stopped nor frozen. */
  get live(): boolean {
    return this.#program.running && !this.#frozen;
  }

  /** The broker's latest warnings and errors. */
  get log(): string {
    return this.#program.tail;
  }

  /** How often the broker's warnings and errors hold this text. */
  timesLogged(text: string): number {
    return this.#program.stderr.split(text).length - 1;
  }

  address(listener = 'PLAINTEXT'): string {
    const port = this.ports[listener];
    if (port === undefined) throw new Error(`Broker ${this.id} has no listener ${listener}`);
    return `${HOST}:${port}`;
  }

  async kill(): Promise<void> {
    await this.#program.stop('SIGKILL');
    this.#frozen = false;
  }

  /** A controlled shutdown, as in a rolling restart. */
  async shutDown(): Promise<void> {
    this.thaw();
    await this.#program.stop('SIGTERM');
  }

  /** Its sockets stay open, and nothing answers. */
  freeze(): void {
    this.#program.signal('SIGSTOP');
    this.#frozen = true;
  }

  thaw(): void {
    this.#program.signal('SIGCONT');
    this.#frozen = false;
  }

  /** Shuts down if it is running, starts, and waits until it is back in the cluster. */
  async restart(): Promise<void> {
    await this.shutDown();
    this.#program = this.#controls.launch();
    await this.#controls.ready(this);
  }
}

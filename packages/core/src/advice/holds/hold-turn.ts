import type { Hold, HoldObstacle, LimitChange, LimitSettings } from '../../model/raise';
import { raisedLimits } from '../../topic/limit-settings';

export type HoldOperation =
  'holdApplied' | 'holdExtended' | 'holdReleased' | 'holdRefused' | 'holdStopped' | 'holdEnded';

/** A line for the log of changes, which people are sent too. */
export interface HoldStep {
  at: number;
  hold: Pick<Hold, 'id' | 'asked'>;
  operation: HoldOperation;
  message: string;
}

/** One hold during one poll. It works on a copy, and gathers what is to be told and sent. */
export class HoldTurn {
  readonly hold: Hold;
  readonly steps: HoldStep[] = [];
  /** To be sent once the hold has been saved with it. */
  change: LimitChange | null = null;

  constructor(
    hold: Hold,
    private readonly now: number,
  ) {
    this.hold = { ...hold };
  }

  get isOver(): boolean {
    return this.hold.endedAt !== null;
  }

  /** Tideline's own values stand on the topic. */
  get holdsTopic(): boolean {
    const { state, base, applied } = this.hold;
    return state !== 'stopped' && raisedLimits(base, applied).length > 0;
  }

  /** A person's request that has had no outcome yet. */
  get isRequest(): boolean {
    return this.hold.state === 'requested' && this.hold.asked !== null;
  }

  tell(operation: HoldOperation, message: string): void {
    this.hold.summary = message;
    this.steps.push({ at: this.now, hold: this.hold, operation, message });
  }

  /** Without an operation, nobody is told. */
  end(state: Hold['state'], message: string, operation?: HoldOperation): void {
    Object.assign(this.hold, {
      state,
      summary: message,
      endedAt: this.now,
      intents: [],
      lastsUntil: null,
      waitsFor: null,
    });
    if (operation) this.tell(operation, message);
  }

  /** Each kind of obstacle is told once. A person's request is not tried again. */
  obstruct(obstacle: HoldObstacle, verb = this.holdsTopic ? 'extend the hold on' : 'hold'): void {
    const { hold, isRequest } = this;
    const message = `Tideline cannot ${verb} ${hold.topic}: ${obstacle.message}.`;
    if (hold.obstacle?.kind !== obstacle.kind) this.tell('holdRefused', message);
    Object.assign(hold, { obstacle, state: this.holdsTopic ? 'active' : 'refused' });
    if (isRequest && !this.holdsTopic) this.end('refused', message);
  }

  intend(to: LimitSettings): void {
    const { hold } = this;
    // An earlier one may yet arrive, or show late, and must not then pass for someone else's.
    hold.intents = [...hold.intents.slice(-3), to];
    this.change = { topic: hold.topic, from: hold.applied, to };
  }
}

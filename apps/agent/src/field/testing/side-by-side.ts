import { SECOND } from '@tideline/core';
import type { LabKafka } from '@tideline/lab';
import { Installation } from './installation';

export interface Times {
  /** Before a reader's stall wait, five minutes from the first poll, is over. */
  soon: number;
  /** After it. */
  late: number;
}

/** What a case is given. Each step waits for all the other cases to reach it, pass it or end. */
export interface Steps {
  kafka: LabKafka;
  /** Call it once the case's slow programs run. It gives the times at which staged records should expire. */
  times(): Promise<Times>;
  /** Call it once the case is staged. It resolves after Tideline's first poll. */
  firstPoll(): Promise<Installation>;
}

export type FieldCase = (steps: Steps) => Promise<void>;

export interface Run {
  outcomes: Map<string, Promise<void>>;
  installation: Promise<Installation>;
}

function gate(): { opened: Promise<void>; open(): void } {
  let open = (): void => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { opened, open };
}

/** Plays all cases at once, under one Tideline with default settings. */
export function playSideBySide(kafka: LabKafka, cases: Record<string, FieldCase>): Run {
  const players = Object.entries(cases).map(([title, play]) => ({
    title,
    play,
    running: gate(),
    staged: gate(),
  }));
  const times = Promise.all(players.map(({ running }) => running.opened)).then(() => ({
    soon: Date.now() + 180 * SECOND,
    late: Date.now() + 370 * SECOND,
  }));
  const installation = Promise.all(players.map(({ staged }) => staged.opened)).then(() =>
    Installation.start(kafka),
  );

  const outcomes = new Map<string, Promise<void>>();
  for (const { title, play, running, staged } of players) {
    const openBoth = (): void => {
      running.open();
      staged.open();
    };
    const outcome = play({
      kafka,
      times() {
        running.open();
        return times;
      },
      async firstPoll() {
        openBoth();
        const tideline = await installation;
        await tideline.pollAfter(0);
        return tideline;
      },
    });
    // A failure is reported by the test that awaits the outcome, which may be minutes later.
    outcome.then(openBoth, openBoth);
    outcomes.set(title, outcome);
  }
  return { outcomes, installation };
}

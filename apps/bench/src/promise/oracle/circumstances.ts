import { MINUTE, SECOND } from '@tideline/core';
import type { Action, ChannelName, Timed } from '../plan';
import type { Trace } from '../trace';
import { type Mention, mentionsOf } from './messages';

interface Span {
  from: number;
  to: number;
}

export function overlaps(spans: readonly Span[], from: number, to: number): boolean {
  return spans.some((span) => span.from <= to && from <= span.to);
}

/** What was going on around Tideline, and when. The durations are its documented defaults. */
export class Circumstances {
  readonly pollMs: number;
  readonly stallMs: number;
  /** Not shrunk: it is no setting. */
  readonly attemptMs = 15 * SECOND;
  /** Nor is the longest time until a message that got no answer is tried again. */
  readonly retryMs = MINUTE + this.attemptMs;
  /** Nor is the time after which a refused message is sent again, with a poll and an attempt to spare. */
  readonly resendMs = 6 * MINUTE;
  readonly mentions: Mention[];
  readonly agentDown: Span[];
  readonly networkDown: Span[];
  /** Polls that were never saved, or were rolled back, and whose agent died before it could write them again. */
  readonly forgotten: Span[];

  constructor(readonly trace: Trace) {
    this.pollMs = (30 * SECOND) / trace.shrink;
    this.stallMs = (5 * MINUTE) / trace.shrink;
    this.mentions = mentionsOf(trace);
    const databaseDown = this.spans(
      (action) => action.kind === 'database' && !action.works,
      (action) => action.kind === 'database',
    );
    const rolledBack = this.spans(
      ({ kind }) => kind === 'copy-database',
      ({ kind }) => kind === 'restore-database',
    );
    const killed = this.spans(
      ({ kind }) => kind === 'kill-agent',
      ({ kind }) => kind === 'start-agent',
    );
    // An agent cannot start without its database.
    this.agentDown = killed.map(({ from, to }) => ({
      from,
      to: Math.max(
        to,
        ...databaseDown
          .filter((span) => overlaps([span], to, to + this.pollMs))
          .map((span) => span.to + this.pollMs),
      ),
    }));
    this.networkDown = this.spans(
      (action) => action.kind === 'network' && !action.works,
      (action) => action.kind === 'network',
    );
    const unsaved = [...databaseDown, ...rolledBack].sort((a, b) => a.from - b.from);
    const reach = (span: Span): number =>
      Math.max(
        span.to,
        ...unsaved
          .filter((other) => overlaps([other], span.from, span.to + 2 * this.pollMs))
          .map(({ to }) => to),
      );
    this.forgotten = unsaved
      .map((span) => ({ from: span.from - this.pollMs, to: reach(span) + 2 * this.pollMs }))
      .filter(({ from, to }) => overlaps(this.agentDown, from, to));
  }

  receiverTrouble(channel: ChannelName, modes = ['hangs', 'refuses', 'stalls']): Span[] {
    return this.spans(
      (action) => action.kind === 'receiver' && action.channel === channel && modes.includes(action.mode),
      (action) => action.kind === 'receiver' && action.channel === channel,
    );
  }

  /** Where a page should go while all works. */
  get pageChannel(): ChannelName {
    return this.trace.plan.channels === 'chat-only' ? 'chat' : 'pager';
  }

  /** On the pager; in the chat only where there is no pager, or none that works. */
  pagesFor(subject: string): Mention[] {
    const trouble = this.receiverTrouble(this.pageChannel);
    return this.mentions.filter(
      ({ subject: about, isPage, channel, at }) =>
        about === subject &&
        isPage &&
        (channel === this.pageChannel || overlaps(trouble, at - 2 * this.pollMs, at + this.pollMs)),
    );
  }

  actionsBetween(from: number, to: number): Timed<Action>[] {
    return this.trace.actions.filter(({ at }) => from <= at && at <= to);
  }

  silences(group: string, plannedWork: boolean): Span[] {
    return this.trace.actions.flatMap((action) =>
      action.kind === 'silence' && action.group === group && action.plannedWork === plannedWork
        ? { from: action.at, to: action.at + action.forMs / this.trace.shrink }
        : [],
    );
  }

  private spans(begins: (action: Action) => boolean, ends: (action: Action) => boolean): Span[] {
    const { actions, endAt } = this.trace;
    return actions.flatMap((action, index) =>
      begins(action) ? { from: action.at, to: actions.slice(index + 1).find(ends)?.at ?? endAt } : [],
    );
  }
}

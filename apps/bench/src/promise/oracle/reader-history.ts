import type { LossIncident } from '@tideline/core';
import type { TrueLoss, TruePosition } from '@tideline/lab/simulated';
import type { ReaderPlan } from '../plan';
import type { Poll, Sighting } from '../trace';
import { type Circumstances, overlaps } from './circumstances';
import { type Mention, subjectOf } from './messages';

export interface Look extends Sighting {
  at: number;
  poll: Poll;
}

export function hasCommit({ partitions }: Sighting): boolean {
  return partitions.some(({ commit }) => commit !== null);
}

/** How far the reader truly is on its way to losing data, where 1 is the limit. */
export function shareBehind(look: Look): number {
  const shareOf = ({ oldestUnreadAt, end, position, start }: TruePosition): number => {
    if (oldestUnreadAt === null) return 0;
    const byTime = (look.at - oldestUnreadAt) / look.retentionMs;
    return position < start ? 1 : Math.max(byTime, (end - position) / look.retentionRecords);
  };
  return Math.max(...look.partitions.map(shareOf));
}

/** One group on one topic, through a whole world. */
export class ReaderHistory {
  readonly subject: string;
  readonly group: string;
  /** Every poll while it existed, and those of them that could see it. */
  readonly looks: Look[];
  readonly seen: Look[];
  /** From the first poll that found a commit. */
  readonly known: Look[];
  /** Records that were deleted before it had read them. */
  readonly losses: TrueLoss[];
  readonly records: LossIncident[];
  readonly mentions: Mention[];
  readonly pages: Mention[];

  constructor(
    readonly plan: ReaderPlan,
    readonly topic: string,
    readonly world: Circumstances,
  ) {
    const { trace } = world;
    this.group = plan.group;
    this.subject = subjectOf(this);
    const isIt = (other: { group: string; topic: string }): boolean => subjectOf(other) === this.subject;
    this.looks = trace.polls.flatMap((poll) =>
      poll.sightings.filter(isIt).map((one) => ({ ...one, at: poll.at, poll })),
    );
    this.seen = this.looks.filter(({ visible }) => visible);
    const knownFrom = this.seen.find(hasCommit)?.at ?? Infinity;
    this.known = this.seen.filter(({ at }) => at >= knownFrom);
    this.losses = trace.losses.filter((loss) => isIt(loss) && loss.cause !== 'reset');
    this.records = trace.lossRecords.filter(isIt);
    this.mentions = world.mentions.filter(({ subject }) => subject === this.subject);
    this.pages = world.pagesFor(this.subject);
  }

  knownBefore(at: number): Look[] {
    return this.known.filter((look) => look.at < at);
  }

  /** The looks before a time that Tideline still had then. */
  rememberedBefore(at: number): Look[] {
    return this.knownBefore(at).filter((look) => !overlaps(this.world.forgotten, look.at, look.at));
  }

  /** The last time before then at which it was well: a page from before that was about another trouble. */
  troubleBegan(at: number): number {
    const looks = this.knownBefore(at);
    // Two polls in a row, so that Tideline has had the chance to agree.
    const well = looks.findLast(
      (look, index) => index > 0 && look.verdict?.status === 'ok' && shareBehind(look) < 0.25,
    );
    return well?.at ?? -Infinity;
  }

  /** A commit that moves, or a member, in a poll before then. */
  wasSeenAlive(at: number): boolean {
    const looks = this.rememberedBefore(at);
    return this.movesIn(looks) || looks.some(({ hasMembers }) => hasMembers);
  }

  /** The broker moves a share group up to the log start by itself, which does not count. */
  movesIn(looks: readonly Look[]): boolean {
    return looks.some(({ partitions }, index) =>
      partitions.some(({ partition, commit, start }) => {
        const before = looks[index - 1]?.partitions[partition];
        if (!before || commit === null || commit === before.commit) return false;
        return this.plan.habit !== 'share-group' || commit !== start;
      }),
    );
  }
}

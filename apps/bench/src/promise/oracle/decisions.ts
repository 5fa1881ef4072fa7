import { type Circumstances, overlaps } from './circumstances';
import { byDecision, hadNoCommit, isDormant } from './excuses';
import type { Judge } from './judgement';
import type { ReaderHistory } from './reader-history';

const promise = 'A decision covers what the person saw';

/** A partition that begins to lose records after an acknowledgement, or under planned work, is news. */
export function checkNewLossesAreNews(reader: ReaderHistory, judge: Judge): void {
  const { world, losses, subject, group } = reader;
  if (world.trace.plan.channels === 'unrouted' || world.receiverTrouble('chat').length > 0) return;
  for (const loss of losses) {
    const { at, partition, from } = loss;
    const began = reader.troubleBegan(at);
    const earlier = losses.filter((other) => began < other.at && other.at < at);
    if (earlier.length === 0 || earlier.some((other) => other.partition === partition)) continue;
    const decision = world
      .actionsBetween(began, at)
      .findLast(
        (action) => action.kind === 'acknowledge' || (action.kind === 'silence' && action.group === group),
      );
    const next = reader.known.find((look) => look.at > at);
    const commit = next?.partitions[partition]?.commit ?? null;
    if (
      !decision ||
      !next ||
      commit === null ||
      commit > from ||
      next.at > world.trace.endAt - 2 * world.stallMs
    )
      continue;
    const isExcused =
      byDecision(reader, decision.at, next.at + world.stallMs) ||
      isDormant(reader, next.at) ||
      hadNoCommit(reader, loss) ||
      overlaps(world.forgotten, began, next.at) ||
      reader.records.every(({ markersOnly }) => markersOnly);
    if (isExcused) continue;
    const wasTold = reader.mentions.some(
      (mention) => mention.createdAt > decision.at && (mention.says === 'loss' || mention.says === 'risk'),
    );
    judge.expect(wasTold, {
      promise,
      at,
      subject,
      what: `partition ${partition} began to lose records after a decision, and nobody was told`,
    });
  }
}

/** Losing sight of the whole cluster is worse than whatever part of it was acknowledged before. */
export function checkBlindnessIsNews(world: Circumstances, judge: Judge): void {
  for (const { from, to } of world.networkDown) {
    const trouble = [...world.agentDown, ...world.receiverTrouble(world.pageChannel)];
    if (to - from < 6 * world.pollMs || overlaps(trouble, from - world.pollMs, to)) continue;
    const paged = world.pagesFor('blind').some(({ at }) => from < at && at < to + world.pollMs);
    judge.expect(paged, {
      promise,
      at: to,
      subject: 'blind',
      what: 'the whole cluster went out of sight, and no page went out',
    });
  }
}

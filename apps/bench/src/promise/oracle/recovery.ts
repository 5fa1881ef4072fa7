import type { TrueLoss } from '@tideline/lab/simulated';
import { isLikeItsOwnPurge } from './excuses';
import type { Judge } from './judgement';
import type { ReaderHistory } from './reader-history';

const promise = 'Recovered is recovered';

export function checkRecovery(reader: ReaderHistory, judge: Judge): void {
  const { subject, mentions, world } = reader;
  for (const { says, createdAt: at, alertId } of mentions) {
    if (says !== 'recovered') continue;
    const firedAt = mentions.find((mention) => mention.alertId === alertId)?.createdAt ?? at;
    const lost = reader.losses.some(
      (loss) =>
        firedAt < loss.at &&
        loss.at <= at &&
        !isLikeItsOwnPurge(reader, loss) &&
        !wasReadBefore(reader, loss),
    );
    judge.expect(!lost, {
      promise,
      at,
      subject,
      what: 'the danger was called over for a reader that had lost records',
    });

    const looks = reader.looks.filter((look) => look.at < at + world.pollMs / 2);
    const [before, now] = [looks.at(-3), looks.at(-1)];
    const stands = now?.partitions.some(
      ({ partition, position, oldestUnreadAt }) =>
        oldestUnreadAt !== null &&
        now.at - oldestUnreadAt > 2 * world.stallMs &&
        position === before?.partitions[partition]?.position &&
        now.partitions[partition]?.commit === before.partitions[partition]?.commit,
    );
    judge.expect(!stands, {
      promise,
      at,
      subject,
      what: 'the danger was called over for a reader that was not reading',
    });
  }
}

/** It had committed past them, and went back and was overtaken between two polls. */
function wasReadBefore(reader: ReaderHistory, { at, partition, to }: TrueLoss): boolean {
  return to <= (reader.knownBefore(at).at(-1)?.partitions[partition]?.commit ?? -1);
}

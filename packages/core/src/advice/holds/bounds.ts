import { leastKnown, mostKnown } from '../../math/aggregate';
import { wholeOrNull } from '../../math/numbers';
import type { HoldObstacle, HoldRules, LimitSettings } from '../../model/raise';
import type { SubscriptionAssessment } from '../../model/subscription';
import { formatDuration } from '../../text/duration';
import { raisedLimits, withSetting } from '../../topic/limit-settings';
import type { Limits } from '../disk-cost';
import { limitsIn } from '../disk-cost';
import type { Scene } from '../raises/scene';
import { ruleOf } from '../raises/scene';
import { limitsToLast } from '../remedy';
import { roundUpBytes, roundUpMs } from '../rounding';
import { prospectsOf } from '../under-limits';
import type { DiskBudget } from './disk-budget';

/** A reader, and the time left that it is to get. */
export interface Wish {
  reader: SubscriptionAssessment;
  leftMs: number;
}

export interface Grant {
  /** Null where nothing worth a step can be given. */
  to: LimitSettings | null;
  /** Why it is less than was wished for. */
  obstacle: HoldObstacle | null;
}

const BISECTIONS = 12;
/** Of what was wished for. Without it a hold at its disk's bound would creep up with every poll. */
const LEAST_SHARE = 0.1;

/** How far one topic's limits may go up. */
export class Bounds {
  private readonly checkDisk: (limits: Limits) => HoldObstacle | null;

  constructor(
    private readonly scene: Scene,
    private readonly present: LimitSettings,
    private readonly rules: HoldRules,
    budget: DiskBudget,
  ) {
    this.checkDisk = budget.checkFor(scene.topic);
  }

  /** A person may take the risk of a disk that is not known, and Tideline may not. */
  grant(wishes: readonly Wish[], byPerson: boolean): Grant {
    const wanted = this.limitsFor(wishes, 1);
    const disk = this.checkDisk(limitsIn(wanted));
    if (disk?.kind === 'disk-unknown' && !byPerson) return { to: null, obstacle: disk };

    const to = this.highestFor(wishes);
    const { maxRetentionMs } = this.rules;
    const isTooOld = wishes.some(({ reader, leftMs }) => (reader.lagAgeMs ?? 0) + leftMs > maxRetentionMs);
    const tooOld: HoldObstacle = {
      kind: 'max-retention',
      message: `maxRetention is ${formatDuration(maxRetentionMs)}`,
    };
    const isWorthIt =
      raisedLimits(this.present, to).length > 0 &&
      ((to.retentionMs === maxRetentionMs && this.present.retentionMs !== maxRetentionMs) ||
        wishes.some(({ reader, leftMs }) => {
          const nowMs = this.leftUnder(reader, this.present);
          return this.leftUnder(reader, to) - nowMs >= LEAST_SHARE * (leftMs - Math.max(0, nowMs));
        }));
    const bound = disk?.kind === 'max-disk' ? disk : isTooOld ? tooOld : null;
    return { to: isWorthIt ? to : null, obstacle: bound ?? disk };
  }

  /** The first deadline among these readers under the highest limits that are allowed. */
  lastsUntil(readers: readonly SubscriptionAssessment[]): number | null {
    const highest = this.highestFor(readers.map((reader) => ({ reader, leftMs: this.rules.maxRetentionMs })));
    const leftMs = wholeOrNull(
      leastKnown(readers, (reader) => Math.max(this.leftUnder(reader, highest), reader.headroomMs ?? 0)),
    );
    return leftMs === null ? null : this.scene.cluster.sampledAt + leftMs;
  }

  private highestFor(wishes: readonly Wish[]): LimitSettings {
    const fits = (settings: LimitSettings): boolean =>
      this.checkDisk(limitsIn(settings))?.kind !== 'max-disk';
    const wanted = this.limitsFor(wishes, 1);
    if (fits(wanted)) return wanted;
    let highest = this.present;
    let share = 0;
    for (let step = 1; step <= BISECTIONS; step++) {
      const tried = this.limitsFor(wishes, share + 2 ** -step);
      if (!fits(tried)) continue;
      highest = tried;
      share += 2 ** -step;
    }
    return highest;
  }

  private limitsFor(wishes: readonly Wish[], share: number): LimitSettings {
    const { present, scene } = this;
    const { maxRetentionMs } = this.rules;
    const needs = wishes.map(({ reader, leftMs }) => {
      const allowedMs = Math.max(0, maxRetentionMs - (reader.lagAgeMs ?? 0));
      return limitsToLast({ topic: scene.topic, subscription: reader }, share * Math.min(leftMs, allowedMs));
    });
    const { timeMs, sizeBytes } = limitsIn(present);
    const neededMs = mostKnown(needs, (need) => need.timeMs) ?? 0;
    const neededBytes = mostKnown(needs, (need) => need.sizeBytes) ?? 0;
    const byTime =
      Math.min(neededMs, maxRetentionMs) > timeMs
        ? withSetting(present, 'retention.ms', Math.min(roundUpMs(neededMs), maxRetentionMs))
        : present;
    return neededBytes > sizeBytes
      ? withSetting(byTime, 'retention.bytes', roundUpBytes(neededBytes))
      : byTime;
  }

  private leftUnder(subscription: SubscriptionAssessment, settings: LimitSettings): number {
    const { scene } = this;
    const limits = { ...limitsIn(settings), ...(!subscription.sizeLimitChecked && { sizeBytes: Infinity }) };
    const prospects = prospectsOf({ topic: scene.topic, subscription }, limits, ruleOf(scene, subscription));
    return leastKnown(prospects, (prospect) => prospect?.leftMs ?? null) ?? 0;
  }
}

import type {
  AssessmentPolicy,
  ClusterAssessment,
  ClusterSource,
  Hold,
  HoldStep,
  LimitsRequest,
  Prevention,
  Raise,
  TrackedAlert,
} from '@tideline/core';
import { afterSend, prevent } from '@tideline/core';
import type { OpenRaises, RaiseBatch } from '@tideline/store';
import { newId } from '@tideline/store';
import { LastKnown } from '../alerting/last-known';
import { OpenRecords } from './open-records';

/**
 * One cluster's raises and holds, for the agent that holds it. Each poll calls `follow` and saves the batch. Only
 * then does it call `saved` and `send`, so that no change reaches Kafka before its intent is on record.
 */
export class RaiseKeeper {
  private readonly raises = new OpenRecords<Raise>('permanentBy');
  private readonly holds = new OpenRecords<Hold>('releaseAskedBy');
  private readonly lastStored: LastKnown<OpenRaises>;
  private unsavedSteps: HoldStep[] = [];
  private due: Prevention['changes'] = [];

  constructor(
    stored: OpenRaises,
    private readonly read: () => Promise<OpenRaises>,
  ) {
    this.lastStored = new LastKnown(stored);
  }

  stored(): Promise<OpenRaises> {
    return this.lastStored.refresh(this.read);
  }

  follow(
    polled: ClusterAssessment,
    stored: OpenRaises,
    policy: AssessmentPolicy,
    alerts: readonly TrackedAlert[],
  ): { assessment: ClusterAssessment; batch: RaiseBatch } {
    const { assessment, raises, holds, steps, changes } = prevent(polled, {
      raises: this.raises.merge(stored.raises),
      holds: this.holds.merge(stored.holds),
      alerts,
      policy,
      newId,
    });
    for (const raise of raises) this.raises.put(raise);
    for (const hold of holds) this.holds.put(hold);
    this.unsavedSteps = [...this.unsavedSteps, ...steps];
    this.due = changes;
    return {
      assessment,
      batch: { raises: this.raises.toSave(), holds: this.holds.toSave(), steps: this.unsavedSteps },
    };
  }

  saved(): void {
    this.raises.saved();
    this.holds.saved();
    this.unsavedSteps = [];
  }

  /** Says whether a hold made a first try, whose outcome is worth a poll at once. */
  async send(source: ClusterSource, request: Omit<LimitsRequest, 'changes'>): Promise<boolean> {
    const changes = this.due.splice(0);
    if (changes.length === 0 || !source.changeLimits) return false;
    const failures = await source.changeLimits({ ...request, changes });
    const holds = changes.map(({ holdId }) => this.holds.get(holdId));
    for (const [index, hold] of holds.entries())
      if (hold) this.holds.put(afterSend(hold, failures[index] ?? null));
    return holds.some((hold) => hold?.intents.length === 1);
  }
}

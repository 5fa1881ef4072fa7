import type { AlertBatch } from '@tideline/core';
import { ClusterAlerts } from './cluster-alerts';
import type { AlertingContext } from './context';
import { DeliveryLoop } from './delivery-loop';
import { Heartbeat } from './heartbeat';
import { Outbox } from './outbox';

export type { AlertingContext, ClusterAlerts };

export interface Alerting {
  /** Loads a cluster's open alerts and starts sending its outbox. Throws if the database is down. */
  take(cluster: string): Promise<ClusterAlerts>;
  /** Gives messages in flight a moment to finish. The rest stay in the outbox for the next start. */
  stop(): Promise<void>;
}

export function startAlerting(context: AlertingContext): Alerting {
  const held = new Map<string, ClusterAlerts>();
  const outbox = new Outbox(context.store.alerts.outbox, (notification, state) =>
    held.get(notification.cluster ?? '')?.undelivered.onAttempt(notification, state),
  );
  const delivery = new DeliveryLoop(context, outbox, held);
  const heartbeat = new Heartbeat(context);

  function onPoll(cluster: string, added: AlertBatch, saved: AlertBatch | null): void {
    outbox.add(added.outbox, saved !== null);
    outbox.markSaved(saved?.outbox ?? []);
    if ((saved ?? added).outbox.length > 0) delivery.wake();
    heartbeat.onPoll(cluster);
  }

  function onSavedLate(saved: AlertBatch): void {
    outbox.markSaved(saved.outbox);
    if (saved.outbox.length > 0) delivery.wake();
  }

  function onRelease(cluster: string): void {
    held.delete(cluster);
    outbox.forget(cluster);
    heartbeat.forget(cluster);
  }

  return {
    async take(cluster) {
      const stored = {
        open: await context.store.alerts.loadOpen(cluster),
        latestMessages: await context.store.alerts.loadLatestMessages(cluster),
        retirements: await context.store.alerts.retirements(),
        decisions: await context.store.alerts.loadDecisions(Date.now()),
      };
      const alerts = new ClusterAlerts(stored, context, {
        onPoll: (added, saved) => onPoll(cluster, added, saved),
        onSavedLate,
        onWentBack: () => {
          delivery.publishAgain();
          return outbox.heldOf(cluster);
        },
        onRelease: () => onRelease(cluster),
      });
      held.set(cluster, alerts);
      heartbeat.expect(cluster);
      delivery.wake();
      return alerts;
    },
    async stop() {
      heartbeat.stop();
      await delivery.stop();
    },
  };
}

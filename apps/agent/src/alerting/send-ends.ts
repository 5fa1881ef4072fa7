import { setTimeout as sleep } from 'node:timers/promises';
import { type Channel, SECOND } from '@tideline/core';
import { ATTEMPT_TIMEOUT_MS } from '@tideline/notify';
import type { OutboxStore } from '@tideline/store';
import { pino } from 'pino';
import { Lane } from './lane';
import { Outbox } from './outbox';

/** Covers an end that was put off for an attempt under way, and an agent's claim on one. */
const LONGEST_WAIT_MS = ATTEMPT_TIMEOUT_MS + 5 * SECOND;

/** Sends a forgotten cluster's ends, beside any agent that does the same. A channel is left at its first failure. */
export async function sendEnds(
  store: OutboxStore,
  cluster: string,
  channels: readonly Channel[],
): Promise<void> {
  await Promise.all(channels.map((channel) => sendEndsTo(store, cluster, channel)));
}

async function sendEndsTo(store: OutboxStore, cluster: string, channel: Channel): Promise<void> {
  let isFailing = false;
  const outbox = new Outbox(store, (_, state) => {
    isFailing = state === 'pending';
  });
  const lane = new Lane(outbox, pino({ enabled: false }), new AbortController().signal, undefined);
  let giveUpAt = performance.now() + LONGEST_WAIT_MS;
  while (!isFailing) {
    await outbox.sync([]);
    const [next] = outbox
      .heads(Date.now())
      .filter(
        ({ entry: { notification } }) =>
          notification.cluster === cluster && notification.channel === channel.name,
      )
      .sort((a, b) => a.waitMs - b.waitMs);
    if (!next) break;
    const waitMs = Math.max(next.waitMs, lane.waitMs(next.entry.notification));
    if (performance.now() + waitMs > giveUpAt) break;
    if (waitMs > 0) {
      await sleep(Math.min(waitMs, SECOND));
    } else {
      await lane.send(channel, next.entry);
      giveUpAt = performance.now() + LONGEST_WAIT_MS;
    }
  }
  await outbox.flush();
}

import { setImmediate as breathe } from 'node:timers/promises';
import { parseWeeklyReport, presentWeeklyReport } from '@tideline/api';
import type { Config, ReportTimes } from '@tideline/config';
import { chooseTeam, MINUTE, WEEK } from '@tideline/core';
import { idFrom, isStale, readWeeklyReport, type Store } from '@tideline/store';
import { type DueTimes, dueTimesAround } from './due-times';
import { reportMessage } from './report-message';

/** A restarted agent may first have to wait for a lease. */
const POLL_WAIT_MS = 10 * MINUTE;

/** One channel's part of an entry in `reports`. */
interface Order {
  key: string;
  team: string | null;
  channel: string;
  times: ReportTimes;
}

function ordersOf({ reports }: Config): Order[] {
  return reports.flatMap(({ team, channels, times }) =>
    channels.map((channel) => ({
      key: idFrom(JSON.stringify([team, channel, times])),
      team,
      channel,
      times,
    })),
  );
}

/**
 * Puts each report that has fallen due in the outbox. A message's id comes from its team, its channel and the time at
 * which it was due, and the outbox takes an id once. So no agent, restart or clock can send it again.
 */
export class ReportScheduler {
  private orders: { of: Config; all: Order[] } | null = null;
  private knownSince: Map<string, number> | null = null;
  /** By an order's key: the stretch of time in which it has nothing more to send. */
  private readonly settled = new Map<string, DueTimes>();
  /** By `performance.now()`. */
  private waitsForPollSince: number | null = null;

  constructor(private readonly store: Store) {}

  /** After a failure, the next call does what is left. */
  async queueWhatIsDue(config: Config): Promise<void> {
    const now = Date.now();
    const orders = await this.adopt(config, now);
    for (const order of orders) {
      const known = this.settled.get(order.key);
      if (known && known.latest <= now && now < known.next) continue;
      const due = dueTimesAround(order.times, now);
      const id = idFrom('report', order.team ?? '', order.channel, String(due.latest));
      const wasAskedFor = due.latest >= (this.knownSince?.get(order.key) ?? now);
      if (wasAskedFor && !(await this.store.sentReports.wasQueued(id))) {
        if (await this.waitsForPoll(config)) return;
        await this.queue(id, order, due, config);
        // Forty teams' reports must not hold up a poll.
        await breathe();
      }
      this.settled.set(order.key, due);
    }
    this.waitsForPollSince = null;
  }

  private async adopt(config: Config, now: number): Promise<Order[]> {
    const all = this.orders?.of === config ? this.orders.all : ordersOf(config);
    const clockWentBack = [...(this.knownSince?.values() ?? [])].some((since) => since > now);
    if (this.orders?.of !== config || clockWentBack) {
      this.knownSince = await this.store.sentReports.adoptSchedules(
        all.map(({ key }) => key),
        now,
      );
      this.orders = { of: config, all };
    }
    return all;
  }

  /** A report made just after a restart would know nothing of the present. In the end it goes, and says so. */
  private async waitsForPoll(config: Config): Promise<boolean> {
    const polled = await this.store.current.clusters();
    const isFresh = (name: string): boolean =>
      polled.some((state) => state.cluster === name && !isStale(state, Date.now()));
    if (config.clusters.every(({ name }) => isFresh(name))) return false;
    this.waitsForPollSince ??= performance.now();
    return performance.now() - this.waitsForPollSince < POLL_WAIT_MS;
  }

  /** All of a report's channels get the same figures, whichever agent serves each. */
  private async queue(id: string, { team, channel }: Order, due: DueTimes, config: Config): Promise<void> {
    const { sentReports } = this.store;
    const reportId = idFrom('report', team ?? '', String(due.latest));
    const json = (await sentReports.read(reportId)) ?? (await this.write(reportId, team, due, config));
    const { publicUrl } = config;
    await sentReports.queue(reportMessage(parseWeeklyReport(json), { id, reportId, channel, publicUrl }));
  }

  private async write(id: string, team: string | null, due: DueTimes, { teams }: Config): Promise<string> {
    const now = Date.now();
    // A late report, or a week with an hour more, leaves no gap after the one before.
    const from = Math.min(now - WEEK, due.earlier);
    const report = await readWeeklyReport(
      this.store,
      { now, teams, team: chooseTeam(teams, team ?? undefined) },
      from,
    );
    return this.store.sentReports.keep(id, JSON.stringify(presentWeeklyReport(report)), now);
  }
}

import { DAY, HOUR } from '../index';
import { type Scenario, WARM_UP_MS, WATCH_FROM, WATCHED_MS } from './scenarios';
import { SimulatedWatch } from './simulated-watch';

export interface ScenarioResult {
  /** Alerts that began to fire. */
  alerts: number;
  /** Those after the second night. */
  lateAlerts: number;
  /** Runs of real losses with no pause of a day. */
  losses: number;
  lossesWithoutAlert: number;
  /** The least time from an alert to its loss. */
  leastNoticeMs: number | null;
  /** Each expectation that failed, with what happened instead. */
  unmet: string[];
}

/** The second night's batch ends at 03:00 on the third day. */
const SECOND_NIGHT_ENDS_AT = WATCH_FROM + 2 * DAY + 3 * HOUR;

/** Four simulated weeks with default settings, and with Describe rights only. */
export async function runScenario(
  scenario: Scenario,
  seed: number,
  intervalMs: number,
): Promise<ScenarioResult> {
  const watch = new SimulatedWatch({ seed }, { intervalMs });
  scenario.stage(watch.cluster, seed);
  watch.skip(WARM_UP_MS);

  // The unbroken periods in which an alert stood for a present danger.
  const warnings: { from: number; to: number }[] = [];
  let warned = false;
  await watch.run(WATCHED_MS, ({ sampledAt, subscriptions }) => {
    const risk = subscriptions[0]?.risk;
    const firing =
      watch.openAlerts.some(({ state }) => state === 'firing') && risk !== 'ok' && risk !== 'recovering';
    const current = warnings.at(-1);
    if (firing && warned && current) current.to = sampledAt + watch.options.intervalMs;
    else if (firing) warnings.push({ from: sampledAt, to: sampledAt + watch.options.intervalMs });
    warned = firing;
  });

  const lossTimes = watch.cluster.losses
    .map(({ at }) => at)
    .filter((at) => at > WATCH_FROM)
    .filter((at, index, all) => at - (all[index - 1] ?? -Infinity) > DAY);
  const noticesMs = lossTimes.flatMap((at) =>
    warnings.filter(({ from, to }) => from < at && at <= to).map(({ from }) => at - from),
  );
  // A stall is rightly reported, however far its deadline is.
  const firings = watch.firings.filter(({ kind }) => kind !== 'reader-stalled');
  const firsts = firings.filter(
    ({ alertId }, index, all) => all.findIndex((other) => other.alertId === alertId) === index,
  );
  const result = {
    alerts: firsts.length,
    lateAlerts: firsts.filter(({ at }) => at > SECOND_NIGHT_ENDS_AT).length,
    losses: lossTimes.length,
    lossesWithoutAlert: lossTimes.length - noticesMs.length,
    leastNoticeMs: noticesMs.length > 0 ? Math.min(...noticesMs) : null,
  };
  const { alerts, lateAlerts, losses, lossesWithoutAlert } = result;
  const noLoss = unless(losses === 0, `no loss, but had ${losses}`);
  const unmet = {
    quiet: [...noLoss, ...unless(alerts === 0, `no alert, but had ${alerts}`)],
    routine: [
      ...noLoss,
      ...unless(lateAlerts === 0, `no alert after the second night, but had ${lateAlerts}`),
    ],
    steady: [...noLoss, ...unless(firings.length === 1, `one firing, but had ${firings.length}`)],
    replays: unless(
      alerts === losses,
      `an alert for each of ${losses} losses and no other, but had ${alerts}`,
    ),
    loss: unless(losses > 0, 'a loss, but had none'),
  }[scenario.expectation];
  const unwarned = unless(
    lossesWithoutAlert === 0,
    `an alert before every loss, but ${lossesWithoutAlert} had none`,
  );
  return { ...result, unmet: [...unmet, ...unwarned] };
}

function unless(met: boolean, expectation: string): string[] {
  return met ? [] : [`expected ${expectation}`];
}

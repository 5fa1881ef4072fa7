import { defaultClusterSettings, shellWord } from '@tideline/core';
import { openClusterSource } from '@tideline/kafka';
import { DEMO_HOLDS, realKafkaProblem, startRealDemo } from '@tideline/lab';
import { DEMO_PRICE, type Scenario } from './scenario';

/** Null, once it has said why, where a real Kafka cannot start. */
export async function realScenario(say: (message: string) => void): Promise<Scenario | null> {
  const problem = realKafkaProblem();
  if (problem !== null) {
    say(`${problem}. A real Kafka needs Java 17 and Maven, so this demo runs on the simulated cluster.`);
    return null;
  }
  const demo = await startRealDemo({ onProgress: say });
  const cluster = {
    ...defaultClusterSettings('default', demo.brokers),
    logDirs: demo.logDirs,
    holds: DEMO_HOLDS,
  };
  return {
    settings: {
      clusters: [{ ...cluster, pricePerGiBMonth: DEMO_PRICE }],
      intervalMs: demo.intervalMs,
      forecast: demo.forecast,
      rules: [],
    },
    openSource: openClusterSource,
    guide: [
      `It watches a real Apache Kafka ${demo.version} at ${demo.brokers.join(',')}:`,
      '  order-fulfilment   keeps up',
      '  session-analytics  falls behind a size limit',
      '  billing-export     stops under a time limit, is alerted on, and loses data in about 4 minutes',
      '  search-indexer     catches up',
      '  invoice-mailer     hangs; Tideline holds its topic after about a minute, and releases it after four',
      `To run a remedy: export PATH=${shellWord(demo.toolsDirectory)}:"$PATH"`,
    ],
    stop: () => demo.stop(),
  };
}

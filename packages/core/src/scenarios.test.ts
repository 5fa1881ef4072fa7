import { expect, test } from 'vitest';
import { MINUTE } from './index';
import { runScenario } from './testing/run-scenario';
import { SCENARIOS } from './testing/scenarios';

// The benchmark polls every 30 seconds; a longer interval keeps these quick. Replays turn on the first minutes.
test.each(SCENARIOS.filter(({ expectation }) => expectation !== 'replays'))(
  'four simulated weeks: $name',
  async (scenario) => {
    const { unmet } = await runScenario(scenario, 1, 4 * MINUTE);
    expect(unmet).toEqual([]);
  },
);

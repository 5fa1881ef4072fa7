import type { Config } from '@tideline/config';
import { DEMO_TEAMS } from '@tideline/lab/simulated-demo';

/** A config that has teams of its own keeps them, so that they can be tried on the demo. */
export function withDemoTeams(config: Config): Config {
  return config.teams.length > 0 ? config : { ...config, teams: DEMO_TEAMS };
}

import type { Command } from 'commander';
import { addAlertsCommand } from '../alerting/commands/alerts';
import { addChannelsCommand } from '../alerting/commands/channels';
import { addRetireCommand } from '../alerting/commands/retire';
import { addRulesCommand } from '../alerting/commands/rules';
import { addSilenceCommand } from '../alerting/commands/silence';
import { addAgentCommand } from './agent';
import { addAuthCommand } from './auth';
import { addBackupCommand } from './backup';
import { addCheckCommand } from './check';
import { addCommitsCommand } from './commits';
import { addConfigCommand } from './config';
import { addDemoCommand } from './demo';
import { addDoctorCommand } from './doctor';
import { addForgetCommand } from './forget';
import { addGrafanaCommand } from './grafana';
import { addHoldCommand } from './hold';
import { addMoveCommand } from './move';
import { addPositionCommand } from './position';
import { addProbeCommand } from './probe';
import { addRaisesCommand } from './raises';
import { addRemedyCommand } from './remedy';
import { addReportCommand } from './report';
import { addStartCommand } from './start';
import { addWebCommand } from './web';
import { addWhatIfCommand } from './what-if';

/**
 * In the order of `tideline --help`. Every process loads this table, so a command imports what is heavy
 * (Kafka, the store, the lab) inside its action.
 */
export const COMMANDS: readonly ((program: Command) => void)[] = [
  // Serve
  addStartCommand,
  addAgentCommand,
  addWebCommand,
  addProbeCommand,
  addDemoCommand,

  // Ask
  addCheckCommand,
  addRemedyCommand,
  addWhatIfCommand,
  addCommitsCommand,
  addReportCommand,
  // Prevent
  addRaisesCommand,
  addHoldCommand,
  addPositionCommand,

  // Alert
  addAlertsCommand,
  addSilenceCommand,
  addRetireCommand,
  addChannelsCommand,
  addRulesCommand,

  // Set up and maintain
  addDoctorCommand,
  addConfigCommand,
  addAuthCommand,
  addGrafanaCommand,
  addBackupCommand,
  addMoveCommand,
  addForgetCommand,
];

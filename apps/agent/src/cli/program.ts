import { Command, CommanderError } from 'commander';
import { version } from '../../../../package.json';
import { COMMANDS } from '../commands';
import { describeError, ReportedFailure } from './errors';
import { printFailure } from './terminal';

/** Monitoring systems read 1 and 2 as verdicts on the cluster, so every failure and misuse is 3. */
export const EXIT_FAILED = 3;

/** A database's URL may hold its password, and a webhook's is a secret as a whole. */
function hideUrls(text: string): string {
  return text.replace(/:\/\/\S*[^\s']/g, '://***');
}

export function buildProgram(): Command {
  const program = new Command('tideline')
    .description('Alerts before Apache Kafka deletes records that a consumer group has not read.')
    .version(version)
    .exitOverride()
    .configureOutput({ outputError: (text) => printFailure(hideUrls(text.replace(/^error: /, ''))) });
  for (const addCommand of COMMANDS) addCommand(program);
  return program;
}

export async function runProgram(argv: readonly string[]): Promise<void> {
  // The title takes the command line's place in the process list, which every user of the machine can read.
  const commandLine = [process.argv0, ...argv.slice(1)].join(' ');
  if (commandLine.includes('://')) process.title = hideUrls(commandLine);
  // The reader of a pipe may leave early, as `head` does.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
  try {
    await buildProgram().parseAsync(argv);
  } catch (error) {
    if (!(error instanceof CommanderError || error instanceof ReportedFailure))
      printFailure(describeError(error));
    if (process.env.TIDELINE_LOG_LEVEL === 'debug') console.error(error);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : EXIT_FAILED;
  }
}

import { listenAddress, localUrl, readTextFile, splitAtCommas } from '@tideline/config';
import { type Address, UserError } from '@tideline/core';
import { type Command, Option } from 'commander';
import { configOf, withSettings } from '../cli/settings';
import { stopRequested } from '../cli/signals';
import { createLogger } from '../log';
import { closeServer, listen } from '../serve/http-server';

interface ProbeFlags {
  logDirs?: string;
  listen: string;
  tokenFile?: string;
}

const TOKEN_VARIABLE = 'TIDELINE_PROBE_TOKEN';

export function addProbeCommand(program: Command): void {
  const probe = program
    .command('probe')
    .description("serve a broker host's segment listing to the agent")
    .addOption(
      new Option('--log-dirs <DIR,...>', "the broker's log.dirs")
        .env('TIDELINE_LOG_DIRS')
        .argParser((text, earlier?: string) => (earlier ? `${earlier},${text}` : text)),
    )
    .addOption(
      new Option('--listen <HOST:PORT>', 'address to serve on')
        .env('TIDELINE_LISTEN')
        .default('127.0.0.1:9481'),
    )
    .addOption(
      new Option(
        '--token-file <FILE>',
        `file with the token that agents must send; or set ${TOKEN_VARIABLE}`,
      ).env('TIDELINE_TOKEN_FILE'),
    );
  withSettings(probe, ['log-level', 'log-format']).action(
    async ({ logDirs, listen: where, tokenFile }: ProbeFlags) => {
      const stopped = stopRequested();
      const log = createLogger(configOf(probe).log, 'probe');
      const address = addressOf(where);
      const { createProbeHandler } = await import('@tideline/kafka');
      const handler = await createProbeHandler({
        logDirs: directoriesOf(logDirs),
        token: tokenOf(tokenFile),
      });
      const server = await listen(address, handler);
      log.info(`serving segment listings at ${localUrl(address)}`);
      await stopped;
      await closeServer(server);
    },
  );
}

function directoriesOf(list = ''): string[] {
  const paths = splitAtCommas(list);
  if (paths.length === 0) throw new UserError("name the broker's log directories with --log-dirs DIR,...");
  return [...new Set(paths)];
}

function addressOf(text: string): Address {
  const parsed = listenAddress().safeParse(text);
  if (!parsed.success) throw new UserError(`--listen: ${parsed.error.issues[0]?.message}`);
  return parsed.data;
}

/** There is no flag for the token itself, since any user of the host can read a command line. */
function tokenOf(file: string | undefined): string {
  const token = file ? readTextFile(file) : process.env[TOKEN_VARIABLE];
  if (!token)
    throw new UserError(`the probe needs a token: pass --token-file FILE, or set ${TOKEN_VARIABLE}`);
  return token.trim();
}

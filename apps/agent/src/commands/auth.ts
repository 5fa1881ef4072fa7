import { createInterface } from 'node:readline';
import { hashPassword, hashToken, MIN_PASSWORD_LENGTH, newToken, TOKEN_ROLES } from '@tideline/config';
import { UserError } from '@tideline/core';
import { type Command, Option } from 'commander';
import { print } from '../cli/terminal';

/** On a terminal nothing is echoed, as the reader is given no output. */
async function readPassword(): Promise<string> {
  const terminal = process.stdin.isTTY === true;
  const lines = createInterface({ input: process.stdin, terminal });
  if (terminal) process.stderr.write('Password: ');
  const { value } = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (terminal) process.stderr.write('\n');
  return value ?? '';
}

export function addAuthCommand(program: Command): void {
  const auth = program.command('auth').description('make password hashes and API tokens for the config file');

  auth
    .command('hash-password')
    .description('read a password from the terminal or standard input, and print its hash')
    .action(async () => {
      const password = await readPassword();
      if (password.length < MIN_PASSWORD_LENGTH) {
        throw new UserError(`a password must be at least ${MIN_PASSWORD_LENGTH} characters long`);
      }
      print(await hashPassword(password));
    });

  auth
    .command('new-token')
    .description('print a new API token, and the lines that let it in')
    .argument('<name>', 'who or what will use it')
    .addOption(new Option('--role <role>', 'what it may do').choices(TOKEN_ROLES).default('viewer'))
    .action((name: string, { role }: { role: string }) => {
      const token = newToken();
      print(`Token, shown only now: ${token}\n\nAdd to the config file:\n`);
      print(`auth:\n  tokens:\n    - name: ${JSON.stringify(name)}\n      role: ${role}`);
      print(`      tokenHash: ${hashToken(token)}`);
    });
}

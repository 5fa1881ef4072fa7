import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { temporaryFolder } from '@tideline/testing';
import { expect, it } from 'vitest';
import { runCommand } from '../alerting/testing/run-command';

const set = (...words: string[]) => runCommand('position', 'set', '--reader', 'loader', ...words);

it.each([
  ['--topic orders --offset 1', 'give --topic, --partition and --offset, or --from-file'],
  ['--topic orders --partition first --offset 1', '--partition: expected a whole number'],
  ['--topic orders --partition 0 --offset 1.5', '--offset: expected a decimal string'],
])('names the flag at fault in %s', async (words, message) => {
  await expect(set(...words.split(' '))).rejects.toThrow(message);
});

it.each([
  ['orders,0,1\r\n\r\norders,1\r\n', 'line 3: expected TOPIC,PARTITION,OFFSET'],
  ['orders,0,1\norders,1,-1', 'line 2, offset: expected a decimal string'],
  ['orders,,1', 'line 1, partition: expected a whole number'],
  ['orders,0,1\norders,0,2', 'line 2: this partition is given twice'],
  ['\n', '--from-file: expected at least one position'],
])('names the line at fault in %j', async (text, message) => {
  const file = join(temporaryFolder(), 'positions.csv');
  writeFileSync(file, text);
  await expect(set('--from-file', file)).rejects.toThrow(message);
});

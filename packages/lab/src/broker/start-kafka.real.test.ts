import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, symlinkSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { temporaryFolder } from '@tideline/testing';
import { afterEach, expect, it, onTestFinished, vi } from 'vitest';
import { extraJar, realKafkaProblem, startKafka, waitFor } from '..';
import { findDistribution } from './distribution';

afterEach(() => vi.unstubAllEnvs());

async function refuses(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  return once(socket, 'connect')
    .then(
      () => false,
      () => true,
    )
    .finally(() => socket.destroy());
}

it('runs from KAFKA_HOME, and leaves no broker or folder behind when its parent is killed', async () => {
  const home = temporaryFolder();
  symlinkSync(dirname((await findDistribution(undefined, () => {})).classPath), join(home, 'libs'));
  const script = `
    const { startKafka } = await import(${JSON.stringify(new URL('../index.ts', import.meta.url).href)});
    const kafka = await startKafka();
    kafka.broker(1).freeze();
    console.log(JSON.stringify({ directory: kafka.directory, port: kafka.broker(1).ports.PLAINTEXT }));`;
  const cache = temporaryFolder();
  const parent = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script], {
    env: { ...process.env, KAFKA_HOME: home, XDG_CACHE_HOME: cache },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  onTestFinished(() => void parent.kill('SIGKILL'));
  const { directory, port } = JSON.parse(String(await once(parent.stdout, 'data')));
  expect([existsSync(directory), await refuses(port), readdirSync(cache)]).toEqual([true, false, []]);

  parent.kill('SIGKILL');
  await waitFor('the clean-up', async () => !existsSync(directory) && (await refuses(port)));
});

it('quotes the log of a broker that does not start', async () => {
  const jvmOptions = ['-XX:+NoSuchOption'];
  await expect(startKafka({ jvmOptions })).rejects.toThrow(/did not start.*NoSuchOption/s);
});

it('ends with one whole folder when two fetch the same jars at once', async () => {
  const cache = temporaryFolder();
  vi.stubEnv('XDG_CACHE_HOME', cache);
  const [first, second] = await Promise.all([extraJar('jmx-exporter'), extraJar('jmx-exporter')]);
  expect([first, existsSync(first)]).toEqual([second, true]);
  expect(readdirSync(join(cache, 'tideline'))).toHaveLength(1);
});

it('says so when there is no Java', () => {
  vi.stubEnv('PATH', temporaryFolder());
  vi.stubEnv('JAVA_HOME', '');
  expect(realKafkaProblem()).toContain('Java was not found');
});

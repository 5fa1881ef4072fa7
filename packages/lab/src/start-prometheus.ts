import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { freePort } from './free-port';

export interface RunningPrometheus {
  url: string;
  stop(): Promise<void>;
}

/** Runs the `prometheus` on PATH with this config, and its data in the directory. It may not be listening yet. */
export async function startPrometheus(directory: string, config: object): Promise<RunningPrometheus> {
  writeFileSync(join(directory, 'prometheus.yml'), JSON.stringify(config));
  const address = `127.0.0.1:${await freePort()}`;
  const flags = [
    '--config.file=prometheus.yml',
    '--storage.tsdb.path=tsdb',
    `--web.listen-address=${address}`,
  ];
  const child = spawn('prometheus', flags, { cwd: directory, stdio: 'ignore' });
  await once(child, 'spawn');
  return {
    url: `http://${address}`,
    async stop() {
      if (child.kill()) await once(child, 'exit');
    },
  };
}

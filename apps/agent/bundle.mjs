import { chmodSync, copyFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { BUNDLE_OPTIONS } from './bundle-options.mjs';

rmSync('dist', { recursive: true, force: true });
await build({
  ...BUNDLE_OPTIONS,
  entryPoints: { cli: 'src/main.ts' },
  outdir: 'dist',
  outExtension: { '.js': '.mjs' },
});
chmodSync('dist/cli.mjs', 0o755);
copyFileSync('deploy/grafana/dashboard.json', 'dist/grafana-dashboard.json');

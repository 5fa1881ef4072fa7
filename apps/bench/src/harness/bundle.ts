import { mkdirSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type Plugin } from 'esbuild';
import { BUNDLE_OPTIONS } from '../../../agent/bundle-options.mjs';

/** Inside the repository, where a bundle finds the native SQLite module. */
const BUNDLES = fileURLToPath(new URL('../../dist', import.meta.url));
const ROOT = fileURLToPath(new URL('../../../..', import.meta.url));

/** Replaces one piece of text in one file, whose path is from the repository's root. */
export interface SourceEdit {
  file: string;
  find: string;
  put: string;
}

/** The file's text with the edit made. Throws unless the piece occurs just once. */
export function editedSource({ file, find, put }: SourceEdit): string {
  const parts = readFileSync(join(ROOT, file), 'utf8').split(find);
  if (parts.length !== 2) throw new Error(`${file} has ${parts.length - 1} places with: ${find}`);
  return parts.join(put);
}

function editing(edit: SourceEdit): Plugin {
  const contents = editedSource(edit);
  return {
    name: 'edit',
    setup: (bundler) =>
      bundler.onLoad({ filter: /\.ts$/ }, ({ path }) =>
        path === join(ROOT, edit.file) ? { contents, loader: 'ts' } : undefined,
      ),
  };
}

const folders: string[] = [];
process.once('exit', () => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

/** Bundles a worker as the agent is: a TypeScript loader would add its own memory and time to every figure. */
export async function bundle(entry: URL, edit?: SourceEdit): Promise<string> {
  mkdirSync(BUNDLES, { recursive: true });
  const outdir = mkdtempSync(join(BUNDLES, 'worker-'));
  folders.push(outdir);
  const { metafile } = await build({
    ...BUNDLE_OPTIONS,
    absWorkingDir: ROOT,
    metafile: true,
    entryPoints: { worker: fileURLToPath(entry) },
    outdir,
    plugins: [...BUNDLE_OPTIONS.plugins, ...(edit ? [editing(edit)] : [])],
  });
  if (edit && !(edit.file in metafile.inputs)) throw new Error(`${edit.file} is not part of the bundle.`);
  return join(outdir, 'worker.js');
}

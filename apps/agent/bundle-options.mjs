/**
 * `await import()` of a CommonJS package gives its named exports in Node, but only `default` in a split bundle.
 * This puts a module in between that has the names which Node finds, so the bundle behaves like the source.
 * @type {import('esbuild').Plugin}
 */
const namedExportsOnDynamicImport = {
  name: 'named-exports-on-dynamic-import',
  setup(bundler) {
    bundler.onResolve({ filter: /^[^.]/ }, ({ kind, path, importer }) => {
      const isOurs = !/node_modules|generated/.test(importer);
      const isPackage = !/^(node:|@tideline\/|libsql$)/.test(path);
      return kind === 'dynamic-import' && isOurs && isPackage ? { path, namespace: 'named' } : null;
    });
    bundler.onLoad({ filter: /./, namespace: 'named' }, async ({ path }) => {
      const names = Object.keys(await import(path)).filter((name) => /^[a-z]\w*$/i.test(name));
      return { contents: `export { ${names.join(', ')} } from '${path}';`, resolveDir: import.meta.dirname };
    });
  },
};

/**
 * The benchmarks bundle their workers with these too.
 * @satisfies {import('esbuild').BuildOptions}
 */
export const BUNDLE_OPTIONS = {
  bundle: true,
  // A process loads only the chunks of its own command, which keeps the agent and the supervisor small.
  splitting: true,
  // The source stays in the process's memory.
  minifyWhitespace: true,
  lineLimit: 200,
  platform: 'node',
  format: 'esm',
  target: 'node20',
  external: ['libsql', 'pg-native'],
  plugins: [namedExportsOnDynamicImport],
  // Bundled CommonJS packages call `require` for Node's own modules.
  banner: {
    js: "import { createRequire as __createRequire } from 'node:module'; const require = __createRequire(import.meta.url);",
  },
  logLevel: 'warning',
};

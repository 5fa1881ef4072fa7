import { build } from '../steps/build.mjs';
import { installDependencies } from '../steps/install.mjs';
import { announce, run, runAside } from '../steps/run.mjs';
import { installSystemPackages } from '../steps/system-packages.mjs';

const FIELD_TESTS = 'apps/agent/src/field/';

const quickOnly = process.argv.includes('--quick');

/**
 * @param {string} title
 * @param {string} command
 * @param {string[]} args
 * @returns {void}
 */
function stage(title, command, args) {
  announce(title);
  run(command, args, { isResult: true });
}

if (!quickOnly) installSystemPackages();
installDependencies();
stage('Linter', 'biome', ['check', '.']);
stage('Type checker', 'turbo', ['run', 'typecheck', '--concurrency=100%', '--output-logs=errors-only']);
stage('Unit tests', 'vitest', ['run', '--project=quick', '--maxWorkers=100%']);
if (!quickOnly) {
  build();
  // These wait minutes for a broker's deletions and use little else, so they run beside all the others.
  const finishFieldTests = runAside('vitest', ['run', '--project=real', '--maxWorkers=1', FIELD_TESTS]);
  // These mostly wait for servers, so two at a time fit even on two cores.
  stage('Tests against real servers', 'vitest', [
    'run',
    '--project=real',
    '--maxWorkers=2',
    `--exclude=${FIELD_TESTS}**`,
  ]);
  stage('Browser tests', 'playwright', ['test', '-c', 'e2e']);
  announce('Field tests');
  await finishFieldTests();
}

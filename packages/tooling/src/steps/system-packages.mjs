import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { announce, fail, isOnPath, run } from './run.mjs';

/** What the tests start, by the name of its Debian package. */
const NEEDS = {
  'default-jre-headless': () => isOnPath('java'),
  maven: () => isOnPath('mvn'),
  chromium: () =>
    Boolean(process.env.CHROMIUM_PATH) || ['chromium', 'chromium-browser', 'google-chrome'].some(isOnPath),
  postgresql: () => existsSync('/usr/lib/postgresql') || isOnPath('initdb'),
  pgbouncer: () => existsSync('/usr/sbin/pgbouncer') || isOnPath('pgbouncer'),
  prometheus: () => isOnPath('prometheus') && isOnPath('promtool'),
  'prometheus-alertmanager': () => ['prometheus-alertmanager', 'alertmanager'].some(isOnPath),
  openssl: () => isOnPath('openssl'),
  'krb5-kdc': () => existsSync('/usr/sbin/krb5kdc') || isOnPath('krb5kdc'),
  'krb5-admin-server': () => existsSync('/usr/sbin/kadmin.local') || isOnPath('kadmin.local'),
  'krb5-user': () => isOnPath('kinit'),
  // These compile the npm package `kerberos`.
  'libkrb5-dev': () => isOnPath('krb5-config'),
  'build-essential': () => isOnPath('g++') && isOnPath('make'),
  python3: () => isOnPath('python3'),
};

/**
 * The words to put before a command to run it as root; null where that would ask for a password.
 * @returns {string[] | null}
 */
function asRoot() {
  if (process.getuid?.() === 0) return [];
  return spawnSync('sudo', ['-n', 'true']).status === 0 ? ['sudo', '-n'] : null;
}

/** @returns {void} */
export function installSystemPackages() {
  const missing = Object.entries(NEEDS).flatMap(([name, isThere]) => (isThere() ? [] : [name]));
  if (missing.length === 0) return;
  const install = ['apt-get', 'install', '--yes', '--no-install-recommends', ...missing];
  const prefix = isOnPath('apt-get') ? asRoot() : null;
  if (!prefix) {
    fail(
      `The tests need programs that are not installed. On Debian, run:\n  sudo ${install.join(' ')}\n` +
        'Elsewhere, put the same programs on PATH. `npm run test:quick` needs none of them.',
    );
  }
  announce(`Installing ${missing.join(', ')}`);
  for (const words of [['apt-get', 'update'], install]) {
    const [command = '', ...args] = [...prefix, 'env', 'DEBIAN_FRONTEND=noninteractive', ...words];
    run(command, args);
  }
}

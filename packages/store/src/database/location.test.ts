import { UserError } from '@tideline/core';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDatabaseUrl } from './location';
import { parsePostgresUrl } from './postgres-url';

test('any text gives a location or a clear error', () => {
  const start = fc.constantFrom('', 'file:', 'file://', 'file:///', 'postgresql://');
  const rest = fc.string({ unit: fc.constantFrom(...'a/:@%?#[ \\\0', '%2F', '%00', '🌊') });
  const property = fc.property(start, rest, (a, b) => {
    try {
      parseDatabaseUrl(a + b);
    } catch (error) {
      expect(error).toBeInstanceOf(UserError);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('no password, escaped or not, shows in the label or the error', () => {
  const punctuation = fc.string({ unit: fc.constantFrom(...'/:@%?#&=1'), maxLength: 3 });
  const property = fc.property(punctuation, fc.constantFrom('', '/tideline'), (inner, path) => {
    let shown: string;
    try {
      shown = parseDatabaseUrl(`postgresql://me:4711${inner}secret@db:5432${path}`).label;
    } catch (error) {
      shown = (error as Error).message;
    }
    expect(shown).not.toMatch(/4711|secret/);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("a parameter's value may hold an @", () => {
  expect(parseDatabaseUrl('postgresql://db/tideline?user=me@server&password=p@ss')).toMatchObject({
    label: 'postgresql://db/tideline',
    passwords: ['p@ss'],
  });
});

test.each([
  ['postgres://me:a+b#c?d@db/x', { user: 'me', password: 'a+b#c?d', host: 'db', dbname: 'x' }],
  ['postgresql://me@corp:p@ss@db', { user: 'me@corp', password: 'p@ss', host: 'db' }],
  ['postgresql://me@/x?host=/run/pg', { user: 'me', host: '/run/pg', dbname: 'x' }],
  ['postgresql://a:1,[::1],c:3/x%20y', { host: 'a,::1,c', port: '1,,3', dbname: 'x y' }],
  ['postgresql://db:5432?password=p@s+s', { host: 'db', port: '5432', password: 'p@s+s' }],
  ['postgresql://db/x?ssl=true&pgbouncer=true&dbname=y', { host: 'db', dbname: 'y', sslmode: 'require' }],
])('%s is read as libpq reads it', (url, parameters) => {
  expect(parsePostgresUrl(url).parameters).toEqual(parameters);
});

test.each(['/x', '/x?sslmode=require&sslrootcert=/ca.crt'])(
  'a line break after %s is no part of it',
  (end) => {
    expect(parsePostgresUrl(`postgresql://db${end}\r\n`)).toEqual(parsePostgresUrl(`postgresql://db${end}`));
  },
);

test.each([
  '&password=secret',
  '/x&password=secret',
  '/x?user=me;Password=secret',
  '/x?sslkey=k?sslpassword=secret',
])('the password after a wrong separator, in %s, is not shown', (end) => {
  expect(() => parseDatabaseUrl(`postgresql://db${end}`)).toThrow(/^(?!.*secret).*& between them/);
});

test('a misspelt parameter is named, and never ignored', () => {
  expect(() => parseDatabaseUrl('postgresql://db/x?sslmod=verify-full')).toThrow('"sslmod"');
});

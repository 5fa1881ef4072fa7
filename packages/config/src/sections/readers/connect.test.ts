import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootCertificates } from 'node:tls';
import { temporaryFolderForFile } from '@tideline/testing';
import { expect, test } from 'vitest';
import { connectReader } from './connect';

const directory = temporaryFolderForFile();
const [PEM = ''] = rootCertificates;
writeFileSync(join(directory, 'ca.pem'), PEM);
writeFileSync(join(directory, 'notes.txt'), 'no certificate');
const ENTRY = { type: 'connect', name: 'dr', url: 'https://connect:8083' };

const read = (more: object) =>
  connectReader({ directory, env: { PASSWORD: 'secret' } }).safeParse({ ...ENTRY, ...more });

test('only the URL is needed', () => {
  expect(read({}).data).toEqual({ ...ENTRY, sourceAlias: null, login: null, ca: null });
});

test('the login is a secret, and the authorities are a file', () => {
  expect(
    read({ sourceAlias: 'east', username: 'me', password: { env: 'PASSWORD' }, ca: 'ca.pem' }).data,
  ).toEqual({
    ...ENTRY,
    sourceAlias: 'east',
    login: { username: 'me', password: 'secret' },
    ca: PEM,
  });
});

test.each([
  [{ username: 'me' }, 'give both username and password'],
  [{ ca: 'missing.pem' }, 'there is no such file'],
  [{ ca: 'notes.txt' }, 'holds no PEM certificate'],
  [{ ca: 'ca.pem', url: 'http://connect:8083' }, 'ca needs a url that starts with https://'],
  [{ url: 'connect:8083' }, 'must be a URL'],
])('%j is refused', (more, message) => {
  expect(read(more).error?.issues).toMatchObject([{ message: expect.stringContaining(message) }]);
});

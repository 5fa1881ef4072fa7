import { hostname } from 'node:os';
import type { EmailChannel } from '@tideline/core';
import { sampleAlert, sampleNotification } from '@tideline/core/alert-samples';
import type { SMTPServerOptions } from 'smtp-server';
import { expect, onTestFinished, test, vi } from 'vitest';
import { deliver } from '../deliver';
import { startMailServer } from '../testing';

vi.mock('node:os', { spy: true });

const RELAY = { disabledCommands: ['STARTTLS', 'AUTH'] };

async function open(options: SMTPServerOptions = RELAY, changes: Partial<EmailChannel> = {}) {
  const { port, mails, close } = await startMailServer(options);
  onTestFinished(close);
  const channel: EmailChannel = {
    name: 'ops',
    type: 'email',
    pager: false,
    proxy: null,
    host: '127.0.0.1',
    port,
    tls: 'none',
    login: null,
    from: 'Tideline <tideline@example.com>',
    to: ['ops@example.com', 'owner@example.com'],
    ...changes,
  };
  return { channel, mails };
}

test('a mail has the remedy, a stable id, and a thread that its resolve joins', async () => {
  const { channel, mails } = await open();
  const resolved = sampleAlert({
    state: 'resolved',
    resolution: 'recovered',
    // It was pending for two minutes, which count, as they do on its page.
    activeAt: Date.UTC(2026, 2, 2, 3, 10),
    resolvedAt: Date.UTC(2026, 2, 2, 4),
  });
  await deliver(channel, sampleNotification());
  await deliver(channel, sampleNotification([resolved], { id: 'message-2', reason: 'resolved' }));
  const [first, second] = mails.map(({ mail }) => mail);
  expect(mails[0]?.recipients).toEqual(channel.to);
  expect(first?.subject).toBe(
    '[prod] Critical: billing on orders can lose data from 2026-03-02 03:54:00 UTC',
  );
  expect(first?.text).toContain(
    '\nkafka-configs --alter --topic orders --add-config retention.ms=108000000\n',
  );
  expect(first?.messageId).toBe('<message-1@example.com>');
  expect(first?.headers.get('auto-submitted')).toBe('auto-generated');
  expect(second?.text).toContain('The danger is over. The alert lasted 50m.');
  expect([first?.inReplyTo, second?.inReplyTo]).toEqual(Array(2).fill('<alert.alert-1@example.com>'));
});

test('a name cannot add a header or end the mail', async () => {
  const { channel, mails } = await open();
  await deliver(channel, sampleNotification([sampleAlert({ group: '🌊\r\nBcc: x@example.com\r\n.\r\n' })]));
  expect(mails).toHaveLength(1);
  expect(mails[0]?.recipients).toEqual(channel.to);
  expect(mails[0]?.mail.subject).toContain('🌊\\u000d\\nBcc: x@example.com');
  expect(mails[0]?.mail.text).toContain('Runbook');
});

test.each([
  [451, true],
  [550, false],
])('a recipient refused with %i is retried: %s; the other gets the mail', async (responseCode, retry) => {
  const { channel, mails } = await open({
    ...RELAY,
    onRcptTo: ({ address }, _session, done) =>
      done(address.startsWith('owner') ? Object.assign(new Error('not now'), { responseCode }) : null),
  });
  const error = expect.stringContaining(`${responseCode} not now`);
  expect(await deliver(channel, sampleNotification())).toEqual({ delivered: false, retry, error });
  expect(mails.map(({ recipients }) => recipients)).toEqual([['ops@example.com']]);
});

test.each([
  ['offers no TLS', RELAY],
  ['has a certificate that is not trusted', { authOptional: true }],
])('nothing is sent to a server that %s', async (_, options) => {
  const { channel, mails } = await open(options, { tls: 'starttls' });
  const error = expect.stringMatching(/STARTTLS|certificate/);
  expect(await deliver(channel, sampleNotification())).toMatchObject({ delivered: false, error });
  expect(mails).toEqual([]);
});

test.for([
  ['tideline-7d9f', {}, 'example.com'],
  ['localhost.localdomain', {}, 'example.com'],
  ['10.0.0.7', { from: '"ops@night" <ops@münchen.example>' }, 'xn--mnchen-3ya.example'],
  ['mon-1.corp.example', {}, 'mon-1.corp.example'],
  ['mon-1.corp.example', { heloName: 'tideline.example' }, 'tideline.example'],
] as const)('the host %s, given %j, greets as %s', async ([host, changes, expected]) => {
  vi.mocked(hostname).mockReturnValue(host);
  onTestFinished(() => void vi.mocked(hostname).mockReset());
  const greetings: string[] = [];
  const onMailFrom: SMTPServerOptions['onMailFrom'] = (_, { hostNameAppearsAs }, done) => {
    greetings.push(hostNameAppearsAs);
    done();
  };
  await deliver((await open({ ...RELAY, onMailFrom }, changes)).channel, sampleNotification());
  expect(greetings).toEqual([expected]);
});

import { isIP } from 'node:net';
import { hostname } from 'node:os';
import { domainToASCII } from 'node:url';
import { type EmailChannel, messageOf, type Notification } from '@tideline/core';
import { layOut, toPlainText } from '../layout';
import { describeFailure, type Outcome, safeError } from '../outcome';
import { clip } from '../text';

const LONGEST_SUBJECT = 250;
const STEP_TIMEOUT_MS = 10_000;

/** A recipient who is put off gets another try. The others then get the message again, under the same id. */
export async function sendEmail(channel: EmailChannel, notification: Notification): Promise<Outcome> {
  const { createTransport } = await import('nodemailer');
  const { host, port, tls, login, proxy } = channel;
  const transport = createTransport({
    host,
    port,
    name: channel.heloName ?? ownName(channel.from),
    secure: tls === 'implicit',
    requireTLS: tls === 'starttls',
    ignoreTLS: tls === 'none',
    ...(login && { auth: { user: login.username, pass: login.password } }),
    ...(proxy && { proxy }),
    connectionTimeout: STEP_TIMEOUT_MS,
    greetingTimeout: STEP_TIMEOUT_MS,
    socketTimeout: STEP_TIMEOUT_MS,
  });
  const failure = (errors: unknown[]): Outcome => ({
    delivered: false,
    retry: errors.some(isTemporary),
    error: safeError(errors.map(describeFailure).join('; '), [login?.password ?? '']),
  });
  try {
    const { rejectedErrors = [] } = await transport.sendMail(toMail(channel, notification));
    return rejectedErrors.length === 0 ? { delivered: true } : failure(rejectedErrors);
  } catch (error) {
    return failure([error]);
  } finally {
    transport.close();
  }
}

/** Containers have names without a dot. The library would then greet as `[127.0.0.1]`, which Google's relay refuses. */
function ownName(from: string): string {
  const name = hostname();
  const isFull = name.includes('.') && !isIP(name) && !/\.local(domain)?$/i.test(name);
  return isFull ? name : domainOf(from);
}

function domainOf(address: string): string {
  return domainToASCII(/@([^\s@>]+)[^@]*$/.exec(address)?.[1] ?? '') || 'tideline.invalid';
}

/** Only a 5xx reply is final. */
function isTemporary(error: unknown): boolean {
  const code = error instanceof Error && 'responseCode' in error ? Number(error.responseCode) : 0;
  return !(code >= 500);
}

function toMail({ from, to }: EmailChannel, notification: Notification): object {
  const message = messageOf(notification);
  const domain = domainOf(from);
  // No message has these ids, but mail programs thread all that refer to the same one.
  const threads = notification.alerts.slice(0, 5).map(({ id }) => `<alert.${id}@${domain}>`);
  return {
    from,
    to,
    subject: clip(message.title, LONGEST_SUBJECT),
    text: `${toPlainText(layOut(message))}\n`,
    date: new Date(notification.createdAt),
    messageId: `<${notification.id}@${domain}>`,
    inReplyTo: threads[0],
    references: threads,
    headers: { 'Auto-Submitted': 'auto-generated' },
  };
}

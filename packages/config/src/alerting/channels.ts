import type { Channel } from '@tideline/core';
import { z } from 'zod';
import {
  commaList,
  httpUrl,
  oneOrMany,
  type ReadContext,
  refuse,
  refuseRepeatedNames,
  secret,
} from '../fields';

export function secretUrl(where: ReadContext): z.ZodType<string> {
  return secret(where).pipe(httpUrl());
}

export function proxy(where: ReadContext): z.ZodType<string | null> {
  return secretUrl(where)
    .nullable()
    .default(null)
    .describe('An HTTP proxy; HTTPS_PROXY and NO_PROXY apply without one');
}

/** No message repeats the value, which is a secret. */
const signingSecret = z
  .string()
  .regex(
    /^whsec_[A-Za-z0-9+/]{32,86}={0,2}$/,
    'must be whsec_ and 24 to 64 bytes in base64; make one with: echo whsec_$(openssl rand -base64 32)',
  );

function headers(where: ReadContext): z.ZodType<Record<string, string>> {
  const name = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'is not a valid header name');
  const value = z.string().regex(/^[\x20-\x7e]*$/, 'a header holds one line of ASCII');
  return z.record(name, secret(where).pipe(value)).default({});
}

const emailAddress = z.string().regex(/^[^\r\n]*[^\s@]@[^\s@][^\r\n]*$/, 'must be an email address');
const EMAIL_PORTS = { starttls: 587, implicit: 465, none: 25 } as const;

export const channelName = z
  .string()
  .regex(/^[\w.-]{1,64}$/, 'use up to 64 letters, digits, dots, hyphens and underscores');

export function channel(where: ReadContext, name: z.ZodType<string> = channelName): z.ZodType<Channel> {
  const common = {
    name,
    pager: z.boolean().default(false).describe('Take only the alerts that page'),
    proxy: proxy(where),
  };
  const url = secretUrl(where);
  return z.discriminatedUnion('type', [
    z
      .strictObject({
        ...common,
        type: z.literal('webhook'),
        url,
        secret: oneOrMany(secret(where).pipe(signingSecret)).optional(),
        headers: headers(where),
      })
      .transform(({ secret: secrets = [], ...rest }) => ({ ...rest, secrets })),
    z.strictObject({ ...common, type: z.literal('slack'), url }),
    z.strictObject({ ...common, type: z.literal('teams'), url }),
    z.strictObject({
      ...common,
      type: z.literal('pagerduty'),
      pager: z.boolean().default(true),
      routingKey: secret(where).pipe(z.string().regex(/^\S+$/, 'must be an Events API v2 integration key')),
      url: url.default('https://events.pagerduty.com/v2/enqueue'),
    }),
    z.strictObject({
      ...common,
      type: z.literal('telegram'),
      token: secret(where).pipe(z.string().regex(/^\d+:[\w-]+$/, 'must be a bot token, in the form 123:abc')),
      chatId: z.union([z.string().min(1), z.int()]).transform(String),
      threadId: z.int().nullable().default(null),
      url: url.default('https://api.telegram.org'),
    }),
    z
      .strictObject({
        ...common,
        type: z.literal('alertmanager'),
        url: oneOrMany(url),
        headers: headers(where),
      })
      .transform(({ url: urls, ...rest }) => ({ ...rest, urls })),
    z
      .strictObject({
        ...common,
        type: z.literal('email'),
        host: z.string().regex(/^[^\s/]+$/, 'must be a host name or address'),
        port: z.int().min(1).max(65_535).optional(),
        tls: z.enum(['starttls', 'implicit', 'none']).optional(),
        username: secret(where).optional(),
        password: secret(where).optional(),
        heloName: z
          .string()
          .regex(/^([\w.-]{1,253}|\[[\w.:]{1,50}\])$/, 'must be a host name, such as tideline.example.com')
          .optional()
          .describe("The name in EHLO; by default this machine's full name, or else the domain of `from`"),
        from: emailAddress,
        to: commaList(emailAddress).refine((list) => list.length > 0, 'needs at least one address'),
      })
      .transform(({ username, password, port, tls: givenTls, ...rest }, context) => {
        const tls = givenTls ?? (port === EMAIL_PORTS.implicit ? 'implicit' : 'starttls');
        const login = username !== undefined && password !== undefined ? { username, password } : null;
        if (!login && (username ?? password) !== undefined)
          return refuse(context, 'give both username and password');
        if (login && tls === 'none') return refuse(context, 'a password is not sent with tls: none');
        return { ...rest, tls, port: port ?? EMAIL_PORTS[tls], login };
      }),
  ]);
}

export function channelsSection(where: ReadContext): z.ZodType<Channel[]> {
  return z
    .array(channel(where))
    .superRefine(refuseRepeatedNames)
    .default([])
    .describe('Where alerts are sent');
}

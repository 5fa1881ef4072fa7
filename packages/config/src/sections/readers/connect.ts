import { X509Certificate } from 'node:crypto';
import { type ConnectSettings, UserError } from '@tideline/core';
import { z } from 'zod';
import { filePath, httpUrl, type ReadContext, refuse, secret } from '../../fields';
import { readTextFile } from '../../file/text-file';
import { sourceName } from './name';

export const connectReader = (where: ReadContext) =>
  z
    .strictObject({
      type: z.literal('connect'),
      name: sourceName,
      url: httpUrl().describe('The REST API of any worker of the Connect cluster'),
      sourceAlias: z
        .string()
        .min(1)
        .optional()
        .describe('What MirrorMaker calls this cluster; needed where its connectors read several'),
      username: secret(where).optional(),
      password: secret(where).optional(),
      ca: filePath(where)
        .transform(readAuthorities)
        .optional()
        .describe("A PEM file with the authorities to trust, in place of Node's own"),
    })
    .transform(({ username, password, sourceAlias = null, ca = null, ...rest }, context): ConnectSettings => {
      const login = username !== undefined && password !== undefined ? { username, password } : null;
      if (!login && (username ?? password) !== undefined)
        return refuse(context, 'give both username and password');
      if (ca && !/^https:/i.test(rest.url))
        return refuse(context, 'ca needs a url that starts with https://');
      return { ...rest, sourceAlias, login, ca };
    });

function readAuthorities(path: string, context: z.RefinementCtx): string {
  try {
    const pem = readTextFile(path);
    // TLS would skip what is no certificate, and then blame the server.
    new X509Certificate(pem);
    return pem;
  } catch (error) {
    return refuse(context, error instanceof UserError ? error.message : `${path} holds no PEM certificate`);
  }
}

import { z } from 'zod';
import { filePath, httpUrl, type ReadContext, refuse } from '../../fields';
import { sourceName } from './name';

/** Takes the forms of Spark's `checkpointLocation`. No error repeats it, as Hadoop allows a secret in a URL. */
function checkpointLocation(where: ReadContext): z.ZodType<string, string> {
  return z
    .string()
    .min(1)
    .transform((text, context) => {
      if (text.includes('**')) return refuse(context, 'takes a * for each level of folders, and no **');
      const [, scheme, rest = ''] = /^([a-z][a-z\d+.-]+):(\/.*)$/is.exec(text) ?? [];
      if (scheme === undefined) return filePath(where).parse(text);
      if (/^file$/i.test(scheme) && !/^\/\/[^/]/.test(rest)) return filePath(where).parse(rest);
      if (!/^s3[an]?$/i.test(scheme))
        return refuse(
          context,
          `must be a local path or an s3:// URL; mount other storage, or push the job's positions`,
        );
      return /^\/\/[\w.-]+(\/|$)/.test(rest)
        ? `s3://${rest.split('/').filter(Boolean).join('/')}`
        : refuse(context, 'must be s3://BUCKET/PATH, with no * or credentials in the name of the bucket');
    });
}

export const sparkReader = (where: ReadContext) =>
  z.strictObject({
    type: z.literal('spark'),
    name: sourceName,
    checkpoint: checkpointLocation(where).describe(
      "The query's checkpointLocation: a local path or an s3:// URL. A * finds many queries.",
    ),
    topics: z
      .array(z.string().min(1))
      .default([])
      .describe('Patterns for those of its topics that are on this cluster. Default: all.')
      .transform((include) => ({ include, exclude: [] })),
    s3: z
      .strictObject({
        endpoint: httpUrl().optional().describe("For a server other than Amazon's"),
        region: z
          .string()
          .regex(/^[a-z\d]+(-[a-z\d]+)*$/i, 'must be the name of a region, such as eu-west-1')
          .optional(),
      })
      .default({})
      .describe("Wins over the AWS SDK's own settings"),
  });

import { type ClusterSettings, defaultClusterSettings, type Unlimited } from '@tideline/core';
import { z } from 'zod';
import { brokerAddress } from '../address';
import {
  bytes,
  commaList,
  duration,
  filePath,
  httpUrl,
  type ReadContext,
  refuseRepeatedNames,
  secret,
  wordList,
} from '../fields';
import { holdsSection } from './holds';
import { readersSection } from './readers';

const DEFAULTS = defaultClusterSettings('', []);

const topicPatterns = wordList(z.string());
/** A group's name may hold commas and spaces, so an item of a list is kept whole. */
const groupNames = commaList(z.string().min(1));
const brokerId = z.int().min(0);

function orUnlimited<Input>(limit: z.ZodType<number, Input>): z.ZodType<number | Unlimited> {
  return z.union([z.literal(['unlimited', -1]).transform((): Unlimited => 'unlimited'), limit], {
    error: 'must be a limit with its unit, such as 7d or 50GiB, or unlimited',
  });
}

const PRICE_FORM = { error: 'must be a number with a decimal point and no currency, such as 0.10' };

/** Templates put quotes around numbers. */
const price = z
  .union([z.number().min(0, PRICE_FORM), z.string().regex(/^\d{1,9}(\.\d+)?$/, PRICE_FORM)], PRICE_FORM)
  .transform(Number);

const assumedRetention = z
  .strictObject({
    topic: z.string().min(1).default('*'),
    time: orUnlimited(duration()).describe("The topic's retention.ms"),
    size: orUnlimited(bytes()).default('unlimited').describe("The topic's retention.bytes, per partition"),
  })
  .transform(({ topic, time, size }) => ({ topic, retentionMs: time, retentionBytes: size }));

function cluster(where: ReadContext): z.ZodType<ClusterSettings> {
  return z
    .strictObject({
      name: z
        .string()
        .regex(
          /^[A-Za-z0-9][\w.-]{0,62}$/,
          'must be up to 63 ASCII letters, digits, dots, dashes or underscores',
        )
        .default('default')
        .describe('History and alerts are kept under this name'),
      brokers: wordList(brokerAddress()).default([]).describe('Bootstrap servers, HOST:PORT each'),
      commandConfig: filePath(where).optional().describe('A Java client.properties or a kcat file'),
      properties: z
        .record(z.string(), secret(where))
        .default({})
        .describe('The same keys as in commandConfig; these win'),
      topics: z
        .strictObject({ include: topicPatterns.default([]), exclude: topicPatterns.default([]) })
        .prefault({}),
      groups: z
        .strictObject({
          include: groupNames.default([]),
          exclude: groupNames.default(DEFAULTS.groups.exclude),
        })
        .prefault({}),
      namedGroups: groupNames
        .default([])
        .describe('Groups to ask for by name, where the service lists only those that are running'),
      maxGroups: z.int().min(1).default(DEFAULTS.maxGroups),
      readers: readersSection(where),
      logDirs: commaList(filePath(where))
        .default([])
        .describe("The brokers' log directories, if mounted here"),
      probes: z
        .array(z.strictObject({ broker: brokerId, url: httpUrl(), token: secret(where) }))
        .default([])
        .describe("Where `tideline probe` runs on each broker's host"),
      jmxExporters: z.array(z.strictObject({ broker: brokerId, url: httpUrl() })).default([]),
      assumedRetention: z
        .array(assumedRetention)
        .default([])
        .describe("Used where the broker withholds a topic's settings; the first match wins"),
      managedBy: z
        .enum(['kafka-configs', 'rpk', 'strimzi', 'terraform'])
        .default(DEFAULTS.managedBy)
        .describe('The tool for which remedies are written'),
      namespace: z
        .string()
        .min(1)
        .optional()
        .describe('The Kubernetes namespace of the KafkaTopic resources'),
      pricePerGiBMonth: price
        .optional()
        .describe("What a GiB of the brokers' disk costs a month, for the review"),
      holds: holdsSection(where)
        .optional()
        .describe('Lets Tideline raise retention; without it, it only reads'),
    })
    .refine(
      ({ brokers, commandConfig, properties }) =>
        brokers.length > 0 || commandConfig !== undefined || 'bootstrap.servers' in properties,
      { path: ['brokers'], error: 'is missing' },
    )
    .refine(({ holds, managedBy }) => !holds || managedBy !== 'strimzi', {
      path: ['holds'],
      error: 'cannot work under Strimzi, whose operator would revert them; remove this section',
    })
    .transform((given) => ({
      ...DEFAULTS,
      ...given,
      commandConfig: given.commandConfig ?? null,
      namespace: given.namespace ?? null,
      pricePerGiBMonth: given.pricePerGiBMonth ?? null,
      holds: given.holds ?? null,
    }));
}

export function clustersSection(where: ReadContext): z.ZodType<ClusterSettings[]> {
  return z.array(cluster(where)).superRefine(refuseRepeatedNames).default([]);
}

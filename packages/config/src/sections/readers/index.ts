import type { ReaderSettings } from '@tideline/core';
import { z } from 'zod';
import { type ReadContext, refuseRepeatedNames } from '../../fields';
import { connectReader } from './connect';
import { sparkReader } from './spark';

const MOST_SOURCES = 500;

export function readersSection(where: ReadContext): z.ZodType<ReaderSettings[]> {
  return z
    .array(z.discriminatedUnion('type', [sparkReader(where), connectReader(where)]))
    .max(MOST_SOURCES, `takes at most ${MOST_SOURCES} entries; a checkpoint with * finds many queries`)
    .superRefine(refuseRepeatedNames)
    .default([])
    .describe('Where to find readers that commit nothing to Kafka');
}

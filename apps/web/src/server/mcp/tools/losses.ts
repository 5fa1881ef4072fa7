import { endpoints } from '@tideline/api';
import { formatCount } from '@tideline/core';
import { ask } from '../ask';
import { tool } from '../tool';

const { listLossIncidents, listLosses } = endpoints;

const input = listLossIncidents.query.omit({ limit: true, format: true });

function summarize(rows: { certainty: string }[], noun: string, nextCursor: string | null): string {
  if (rows.length === 0) {
    return 'No recorded loss matches. Only readers that Tideline watches have records, and a filter takes exact names.';
  }
  const certain = rows.filter(({ certainty }) => certainty === 'certain').length;
  const more = nextCursor === null ? '' : ' Older ones follow.';
  return `${formatCount(rows.length, noun)}, newest first: ${certain} certain and ${rows.length - certain} possible.${more}`;
}

export const whatWasLost = tool({
  title: 'What was lost?',
  description:
    "Lists the incidents in which unread records were deleted: how many, why, the span of the records' timestamps, and whether it is certain. All filters are optional.",
  input,
  result: listLossIncidents.response,
  async answer(asker, filter, limit) {
    const result = await ask(asker, 'listLossIncidents', { ...filter, limit, format: 'json' });
    return { summary: summarize(result.incidents, 'loss incident', result.nextCursor), result };
  },
});

export const whichOffsetsWereLost = tool({
  title: 'Which offsets were lost?',
  description:
    'Lists the runs of lost offsets on each partition, as a backfill needs them. All filters are optional.',
  input,
  result: listLosses.response,
  async answer(asker, filter, limit) {
    const result = await ask(asker, 'listLosses', { ...filter, limit, format: 'json' });
    return { summary: summarize(result.losses, 'lost run', result.nextCursor), result };
  },
});

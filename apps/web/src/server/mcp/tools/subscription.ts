import { type ApiRemedy, type ApiSubscriptionDetail, endpoints } from '@tideline/api';
import { formatDuration, SECOND } from '@tideline/core';
import { z } from 'zod';
import { ask } from '../ask';
import { tool } from '../tool';

const { query, response } = endpoints.getSubscription;
const { subscription, topic, partitions, alerts } = response.shape;

const standing = { status: true, reason: true, headroomSeconds: true, earliestLossAt: true } as const;

export const whyIsItBehind = tool({
  title: 'Why is it behind?',
  description:
    'Explains one subscription: what it will lose and when, the cause and the next step, its worst partitions, and its open alerts.',
  input: query.pick({ cluster: true, group: true, topic: true }),
  result: z.object({
    subscription: subscription.omit({ rule: true }),
    topic: topic.pick({ config: true, partitionCount: true, error: true, findings: true }),
    partitions: z.array(
      partitions.element.pick({
        partition: true,
        ...standing,
        activity: true,
        lag: true,
        lost: true,
        owner: true,
      }),
    ),
    alerts: z.array(
      alerts.element.pick({
        kind: true,
        severity: true,
        state: true,
        summary: true,
        quietExplanation: true,
        acknowledgement: true,
        runbookUrl: true,
      }),
    ),
  }),
  async answer(asker, input) {
    const result = await ask(asker, 'getSubscription', input);
    const { cause, status } = result.subscription;
    const why = cause ? `${cause.summary} ${cause.nextStep}` : 'Tideline has seen no cause.';
    return { summary: `Status: ${status}. ${result.summary} ${why}`, result };
  },
});

function describeRemedy({ remedy, subscription }: ApiSubscriptionDetail): string {
  if (remedy === null) {
    return `Tideline has no change of retention to offer. The status is ${subscription.status}.`;
  }
  const full = remedy.diskCost?.some(({ fits }) => fits === false);
  const unsure = remedy.diskCost === null || remedy.diskCost.some(({ fits }) => fits === null);
  const disk = full
    ? 'It does not fit on the disks.'
    : unsure
      ? 'Whether it fits on the disks is unknown.'
      : '';
  return `The remedy buys ${formatDuration(remedy.buysSeconds * SECOND)}; nothing has been changed. ${disk}`.trim();
}

export function fullDisksFirst(remedy: ApiRemedy | null): ApiRemedy | null {
  const rank = ({ fits }: { fits: boolean | null }): number => [false, null, true].indexOf(fits);
  return remedy && { ...remedy, diskCost: remedy.diskCost?.toSorted((a, b) => rank(a) - rank(b)) ?? null };
}

export const whatWouldBuyTime = tool({
  title: 'What would buy time?',
  description:
    'Gives the raise of retention that buys a subscription more time, with its command, its cost in disk and its undo. `buys` is a duration such as 6h or 2d. It changes nothing.',
  input: query.pick({ cluster: true, group: true, topic: true, buys: true }),
  result: response
    .pick({ remedy: true, mayHold: true })
    .extend({ subscription: subscription.pick(standing) }),
  async answer(asker, input) {
    const detail = await ask(asker, 'getSubscription', input);
    return {
      summary: `${detail.summary} ${describeRemedy(detail)}`,
      result: { ...detail, remedy: fullDisksFirst(detail.remedy) },
    };
  },
});

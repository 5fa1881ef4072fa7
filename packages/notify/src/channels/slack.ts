import { type Message, messageOf, type Notification, type SlackChannel } from '@tideline/core';
import type { Attempt } from '../attempt';
import { fit, type Paragraph } from '../layout';
import type { Outcome } from '../outcome';
import { escapeMarkup } from '../text';

const MOST_BLOCKS = 50;
/** Slack states no limit for all blocks together, but refuses long ones with `msg_blocks_too_long`. */
const LARGEST_BODY_BYTES = 12_000;

const EMOJI: Record<Message['tone'], string> = {
  warning: 'warning',
  critical: 'rotating_light',
  lost: 'x',
  calm: 'white_check_mark',
  neutral: 'bar_chart',
};

export function sendSlack(
  channel: SlackChannel,
  notification: Notification,
  attempt: Attempt,
): Promise<Outcome> {
  const message = messageOf(notification);
  const body = fit(
    message,
    (paragraphs) => ({
      // What a phone's notification shows.
      text: escapeMarkup(message.title),
      mrkdwn: false,
      unfurl_links: false,
      blocks: [titleBlock(message), ...paragraphs.map(toBlock)],
    }),
    (candidate) =>
      candidate.blocks.length <= MOST_BLOCKS &&
      Buffer.byteLength(JSON.stringify(candidate)) <= LARGEST_BODY_BYTES,
  );
  return attempt.http({ url: channel.url, proxy: channel.proxy, body: JSON.stringify(body) }, attempt);
}

/** Rich text is never parsed for markup or mentions, so names need no escaping and commands copy whole. */
function block(elements: object[], type = 'rich_text_section'): object {
  return { type: 'rich_text', elements: [{ type, elements }] };
}

function titleBlock({ tone, title }: Message): object {
  return block([
    { type: 'emoji', name: EMOJI[tone] },
    { type: 'text', text: ` ${title}`, style: { bold: true } },
  ]);
}

function toBlock(paragraph: Paragraph): object {
  const { style, text } = paragraph;
  if (style === 'link') return block([{ type: 'link', text, url: paragraph.url }]);
  if (style === 'code') return block([{ type: 'text', text }], 'rich_text_preformatted');
  return block([{ type: 'text', text, ...(style === 'heading' && { style: { bold: true } }) }]);
}

import { messageOf, type Notification, SECOND, type TelegramChannel } from '@tideline/core';
import type { Attempt } from '../attempt';
import { joinUrl } from '../http';
import { fit, type Paragraph } from '../layout';
import type { Outcome } from '../outcome';
import { escapeMarkup } from '../text';

/** Telegram counts after parsing, so counting the markup too errs on the safe side. */
const LONGEST_TEXT = 4096;

export function sendTelegram(
  channel: TelegramChannel,
  notification: Notification,
  attempt: Attempt,
): Promise<Outcome> {
  const message = messageOf(notification);
  const text = fit(
    message,
    (paragraphs) => [`<b>${escapeMarkup(message.title)}</b>`, ...paragraphs.map(toHtml)].join('\n'),
    (candidate) => candidate.length <= LONGEST_TEXT,
  );
  const body = JSON.stringify({
    chat_id: channel.chatId,
    ...(channel.threadId !== null && { message_thread_id: channel.threadId }),
    text,
    parse_mode: 'HTML',
    link_preview_options: { is_disabled: true },
  });
  const url = joinUrl(channel.url, `/bot${channel.token}/sendMessage`);
  return attempt.http({ url, proxy: channel.proxy, body, secrets: [channel.token], retryAfterMsOf }, attempt);
}

function toHtml(paragraph: Paragraph): string {
  const text = escapeMarkup(paragraph.text);
  // Telegram drops an anchor whose host it takes for private, and the address with it.
  if (paragraph.style === 'link') return `${text}: ${escapeMarkup(paragraph.url)}`;
  if (paragraph.style === 'code') return `<pre>${text}</pre>`;
  return paragraph.style === 'heading' ? `\n<b>${text}</b>` : text;
}

function retryAfterMsOf(replyBody: string): number | undefined {
  const seconds = /"retry_after"\s*:\s*(\d{1,9})/.exec(replyBody)?.[1];
  return seconds === undefined ? undefined : Number(seconds) * SECOND;
}

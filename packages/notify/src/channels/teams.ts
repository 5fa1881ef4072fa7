import { type Message, messageOf, type Notification, type TeamsChannel } from '@tideline/core';
import type { Attempt } from '../attempt';
import { fit, type Paragraph } from '../layout';
import type { Outcome } from '../outcome';

/** Teams takes about 28 KB, and counts a message as UTF-16. */
const LONGEST_BODY = 13_000;

const COLORS: Record<Message['tone'], string> = {
  warning: 'Warning',
  critical: 'Attention',
  lost: 'Attention',
  calm: 'Good',
  neutral: 'Default',
};

export function sendTeams(
  channel: TeamsChannel,
  notification: Notification,
  attempt: Attempt,
): Promise<Outcome> {
  const message = messageOf(notification);
  const body = fit(
    message,
    (paragraphs) => JSON.stringify(card(message, paragraphs)),
    (candidate) => candidate.length <= LONGEST_BODY && Buffer.byteLength(candidate) <= 2 * LONGEST_BODY,
  );
  return attempt.http({ url: channel.url, proxy: channel.proxy, body }, attempt);
}

function card({ title, tone }: Message, paragraphs: Paragraph[]): object {
  const content = {
    type: 'AdaptiveCard',
    version: '1.4',
    msteams: { width: 'Full' },
    body: [
      run(title, { weight: 'Bolder', size: 'Medium', color: COLORS[tone] }),
      ...paragraphs.map(toElement),
    ],
  };
  return {
    type: 'message',
    attachments: [{ contentType: 'application/vnd.microsoft.card.adaptive', content }],
  };
}

/** Unlike a TextBlock, a TextRun is not read as Markdown. */
function run(text: string, look: object = {}): object {
  return { type: 'RichTextBlock', spacing: 'Small', inlines: [{ type: 'TextRun', text, ...look }] };
}

function toElement(paragraph: Paragraph): object {
  const { style, text } = paragraph;
  if (style === 'link')
    return { type: 'ActionSet', actions: [{ type: 'Action.OpenUrl', title: text, url: paragraph.url }] };
  if (style === 'code') return run(text, { fontType: 'Monospace' });
  return run(text, style === 'heading' ? { weight: 'Bolder' } : {});
}

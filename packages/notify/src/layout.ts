import type { Message, MessageItem, ReportDigest } from '@tideline/core';
import { clip } from './text';

export type Paragraph =
  { style: 'heading' | 'text' | 'code'; text: string } | { style: 'link'; text: string; url: string };

/** Under every service's limit for one piece of text. */
const LONGEST_TEXT = 1500;

interface Detail {
  /** Items shown in full; the rest get a line each, up to `listed` in all. */
  full: number;
  listed: number;
  /** How many idle readers are named. */
  roll: number;
  /** Whether an item's line has its cause. */
  causes: boolean;
  commands: boolean;
  links: boolean;
}

const FULLEST: Detail = { full: 3, listed: 30, roll: Infinity, causes: true, commands: true, links: true };
const BAREST: Detail = { full: 0, listed: 0, roll: 0, causes: false, commands: false, links: false };
const STEPS_DOWN: Detail[] = [
  FULLEST,
  { ...FULLEST, full: 1 },
  { ...FULLEST, full: 1, causes: false },
  { ...FULLEST, full: 1, listed: 10, roll: 100, causes: false },
  { ...FULLEST, full: 1, listed: 1, roll: 25 },
  { full: 1, listed: 1, roll: 10, causes: false, commands: false, links: true },
  { full: 1, listed: 1, roll: 3, causes: false, commands: false, links: false },
];

/**
 * The fullest form of a message that a service takes. Whole parts are left out rather than cut, so that no
 * escape is split and nobody copies half a command.
 */
export function fit<Body>(
  message: Message,
  render: (paragraphs: Paragraph[]) => Body,
  fits: (body: Body) => boolean,
): Body {
  for (const detail of STEPS_DOWN) {
    const body = render(layOut(message, detail));
    if (fits(body)) return body;
  }
  return render(layOut(message, BAREST));
}

/** Everything under the title. */
export function layOut({ items, total, link, report }: Message, detail: Detail = FULLEST): Paragraph[] {
  if (report) return layOutReport(report, link, detail);
  const listed = items.slice(0, detail.listed);
  const full = total > detail.full ? Math.min(1, detail.full) : detail.full;
  const paragraphs = listed.slice(0, full).flatMap((item): Paragraph[] => {
    const heading: Paragraph[] = total > 1 ? [{ style: 'heading', text: item.headline }] : [];
    return [...heading, ...inFull(item, detail)];
  });
  for (const { headline, cause } of listed.slice(full)) {
    const why = detail.causes && cause ? `. ${cause}` : '';
    paragraphs.push({ style: 'text', text: clip(`• ${headline}${why}`, LONGEST_TEXT) });
  }
  if (total > 1 && total > listed.length)
    paragraphs.push({ style: 'text', text: `… and ${total - listed.length} more.` });
  paragraphs.push(
    ...rollCall(
      items.flatMap(({ roll }) => roll),
      detail,
    ),
  );
  if (total > 1 && link && detail.links)
    paragraphs.push({ style: 'link', text: 'See all in Tideline', url: link });
  return paragraphs.filter((paragraph) => paragraph.style !== 'link' || paragraph.url.length <= LONGEST_TEXT);
}

function layOutReport({ summary, sections }: ReportDigest, link: string | null, detail: Detail): Paragraph[] {
  const body = sections.flatMap(({ heading, note, lines, total }): Paragraph[] => {
    const shown = lines.slice(0, detail.listed).map((line) => `• ${line}`);
    const more = total > shown.length ? [`… and ${total - shown.length} more.`] : [];
    return [{ style: 'heading', text: heading }, ...[note, ...shown, ...more].filter(Boolean).map(text)];
  });
  const whole: Paragraph[] = link ? [{ style: 'link', text: 'The whole report', url: link }] : [];
  return [text(summary), ...(detail.listed > 0 ? body : []), ...whole];
}

function text(words: string): Paragraph {
  return { style: 'text', text: clip(words, LONGEST_TEXT) };
}

function rollCall(lines: readonly string[], detail: Detail): Paragraph[] {
  if (lines.length === 0) return [];
  const more =
    lines.length > detail.roll ? [`… and ${lines.length - detail.roll} more, on the alert's page.`] : [];
  return [
    { style: 'heading', text: "Idle since Tideline's first poll. This is the only page for these readers:" },
    ...[...lines.slice(0, detail.roll), ...more].map((text): Paragraph => ({ style: 'text', text })),
  ];
}

function inFull({ summary, facts, actions, links }: MessageItem, detail: Detail): Paragraph[] {
  return [
    text(summary),
    ...facts.map(({ label, value }) => text(`${label}: ${value}`)),
    ...actions.flatMap(({ purpose, command }): Paragraph[] =>
      detail.commands && command.length <= LONGEST_TEXT
        ? [text(purpose), { style: 'code', text: command }]
        : [text(`${purpose} The command is on the dashboard.`)],
    ),
    ...(detail.links ? links : []).map(({ label, url }): Paragraph => ({ style: 'link', text: label, url })),
  ];
}

export function toPlainText(paragraphs: readonly Paragraph[]): string {
  const lines = paragraphs.map((paragraph) => {
    if (paragraph.style === 'link') return `${paragraph.text}: ${paragraph.url}`;
    if (paragraph.style === 'text') return paragraph.text;
    return paragraph.style === 'code' ? `\n${paragraph.text}\n` : `\n${paragraph.text}`;
  });
  return lines.join('\n').trim();
}

import type { ChannelName } from '../plan';
import type { Received, Trace } from '../trace';

/** What one message says about one subject, read from its body as a person or a program would. */
export interface Mention {
  at: number;
  createdAt: number;
  channel: ChannelName;
  /** `GROUP on TOPIC`, or `blind`. */
  subject: string;
  /** `listed` is a line in another reader's page. */
  says: 'risk' | 'loss' | 'listed' | 'other' | 'recovered' | 'ended';
  /** A new incident on the pager, or a message in the chat that is marked as a page. */
  isPage: boolean;
  alertId: string | null;
  wasStalled: boolean;
}

interface ChatBody {
  type: string;
  timestamp: string;
  data: {
    alerts: {
      id: string;
      group: string | null;
      topic: string | null;
      kind: string;
      resolution: string | null;
      pages?: boolean;
      details: { pages: boolean; idleReaders?: { group: string; topic: string }[] } | null;
    }[];
  };
}

interface PagerBody {
  event_action: string;
  dedup_key: string;
  payload: { summary: string; timestamp: string; custom_details: { details: string } };
}

export function subjectOf({ group, topic }: { group: string | null; topic: string | null }): string {
  return `${group} on ${topic}`;
}

export function mentionsOf({ received, plan }: Trace): Mention[] {
  const incidents = new Set<string>();
  return received
    .flatMap((request) => (request.channel === 'chat' ? inChat(request) : onPager(request, incidents)))
    .map((mention) => ({ ...mention, createdAt: mention.createdAt + plan.clockBehindMs }));
}

function inChat({ at, channel, body, wasStalled }: Received): Mention[] {
  const { type, timestamp, data } = JSON.parse(body) as ChatBody;
  return data.alerts.flatMap((alert): Mention[] => {
    const { id, kind, resolution, details } = alert;
    // It is about the topic's limits, and tells nobody of a reader.
    if (kind === 'raise-safe-to-undo') return [];
    const isPage =
      resolution === null && type !== 'alert.resolved' && (alert.pages ?? details?.pages ?? false);
    const common = { at, createdAt: Date.parse(timestamp), channel, isPage, alertId: id, wasStalled };
    const open = kind === 'retention-risk' ? 'risk' : kind === 'data-lost' ? 'loss' : 'other';
    const ended = resolution === 'recovered' && kind === 'retention-risk' ? 'recovered' : 'ended';
    const subject = kind === 'blind' ? kind : subjectOf(alert);
    const listed = (details?.idleReaders ?? []).map(
      (idle): Mention => ({ ...common, subject: subjectOf(idle), says: 'listed' }),
    );
    return [{ ...common, subject, says: type === 'alert.resolved' ? ended : open }, ...listed];
  });
}

const HEADLINE = /(Warning|Critical|Data lost|Possible loss): (commits of )?(\w+ on \w+|Tideline is blind)/g;
const LISTED = /^(\w+ on \w+): /gm;

function onPager({ at, channel, body, wasStalled }: Received, incidents: Set<string>): Mention[] {
  const { event_action: action, dedup_key: key, payload } = JSON.parse(body) as PagerBody;
  if (action !== 'trigger') return [];
  // Another trigger for an open incident wakes nobody.
  const common = {
    at,
    createdAt: Date.parse(payload.timestamp),
    channel,
    isPage: !incidents.has(key),
    alertId: null,
    wasStalled,
  };
  incidents.add(key);
  const text = `${payload.summary}\n${payload.custom_details.details}`;
  const headlines = new Map(Array.from(text.matchAll(HEADLINE), (match) => [match[0], match]));
  return [
    ...Array.from(headlines.values(), ([, word, ofCommits, subject = '']): Mention => {
      if (subject === 'Tideline is blind') return { ...common, subject: 'blind', says: 'other' };
      const aboutData = word === 'Data lost' || word === 'Possible loss' ? 'loss' : 'risk';
      return { ...common, subject, says: ofCommits ? 'other' : aboutData };
    }),
    ...Array.from(
      text.matchAll(LISTED),
      ([, subject = '']): Mention => ({ ...common, subject, says: 'listed' }),
    ),
  ];
}

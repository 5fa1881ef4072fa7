import type { ApiAlert, ApiTold } from '@tideline/api';
import { type NotificationReason, printable } from '@tideline/core';
import { Bell, BellOff, BellRing, CircleAlert, type LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { PageLink } from '../../shell/links';
import { Name } from '../../shell/names';
import { Sentence } from '../../time/sentence';
import { Time } from '../../time/time';
import { Badge } from '../../ui/badge';
import { Notice } from '../../ui/notice';
import { Panel } from '../../ui/panel';
import { Stack } from '../../ui/stack';
import type { Tone } from '../../ui/tone';

type Message = ApiTold['messages'][number];

const MOST_SHOWN = 6;

const VERDICTS: Record<ApiTold['verdict'], { tone: Tone; icon: LucideIcon }> = {
  paged: { tone: 'sea', icon: BellRing },
  told: { tone: 'neutral', icon: Bell },
  trying: { tone: 'warning', icon: CircleAlert },
  undelivered: { tone: 'critical', icon: CircleAlert },
  nobody: { tone: 'neutral', icon: BellOff },
};

const OUTCOMES: Record<Message['outcome'], { label: string; tone: Tone }> = {
  delivered: { label: 'Delivered', tone: 'ok' },
  waiting: { label: 'Waiting', tone: 'neutral' },
  retrying: { label: 'Still trying', tone: 'warning' },
  refused: { label: 'Refused', tone: 'critical' },
  dropped: { label: 'Dropped', tone: 'neutral' },
};

const OTHER_MESSAGES: Partial<Record<NotificationReason, string>> = {
  acknowledged: 'Acknowledgement',
  resolved: 'End of the alert',
};

function kindOf({ reason, page }: Message): string {
  const noun = reason === 'reminder' ? 'Reminder' : 'Message';
  if (page) return reason === 'reminder' ? 'Reminder, as a page' : 'Page';
  return OTHER_MESSAGES[reason] ?? (page === null ? noun : `${noun}, no page`);
}

function Messages({ messages }: { messages: Message[] }): ReactNode {
  return (
    <ul className="divide-y">
      {messages.map((message) => (
        <li key={message.deliveryId} className="py-1.5">
          <div className="flex items-start justify-between gap-3">
            <div className="min-w-0">
              {' '}
              <Stack
                below={
                  <>
                    <span>{kindOf(message)}</span>
                    <Time at={message.at} withZone />
                    {message.attempts > 1 && <span>{message.attempts} attempts</span>}
                  </>
                }
              >
                <Name>{message.channel}</Name>
              </Stack>
            </div>
            <Badge tone={OUTCOMES[message.outcome].tone}>{OUTCOMES[message.outcome].label}</Badge>
          </div>
          {message.error && <p className="wrap-anywhere text-xs">{printable(message.error)}</p>}
        </li>
      ))}
    </ul>
  );
}

function WhyQuiet({ alert, told }: { alert: ApiAlert; told: ApiTold }): ReactNode {
  const { quietReason, quietExplanation, state } = alert;
  const { verdict, decision, namedInAlertId, summary } = told;
  if (quietExplanation === null) return null;
  const now = state === 'resolved' ? 'Why it was quiet at its end:' : 'Why it does not page now:';
  return (
    <div className="wrap-anywhere flex flex-col gap-1 empty:hidden">
      {!summary.includes(quietExplanation) && (
        <p>
          <strong className="font-semibold">{verdict === 'told' && !decision ? 'Why no page:' : now}</strong>{' '}
          {quietExplanation}
        </p>
      )}
      {decision && (
        <p>
          <strong className="font-semibold">{printable(decision.author)}</strong> {quietReason} it at{' '}
          <Time at={decision.at} withZone />
          {decision.until && (
            <>
              , until <Time at={decision.until} withZone />
            </>
          )}
          {decision.reason ? `: ${printable(decision.reason)}` : '.'}
        </p>
      )}
      {namedInAlertId && (
        <PageLink path="/alerts" params={{ id: namedInAlertId }} className="link self-start">
          The page that named this reader
        </PageLink>
      )}
    </div>
  );
}

export function WhoWasTold({ alert, told }: { alert: ApiAlert; told: ApiTold }): ReactNode {
  const newestFirst = told.messages.toReversed();
  const look = VERDICTS[told.verdict];
  const isUnheard = told.verdict === 'nobody' && alert.quietReason === 'no-channel';
  const latest = new Map(told.messages.map(({ channel, outcome }) => [channel, outcome]));
  // A page that reached the chat and not the pager is no good news.
  const isPartial =
    told.verdict !== 'undelivered' &&
    [...latest.values()].some((one) => one === 'refused' || one === 'retrying');
  return (
    <Panel title="Who was told">
      <div className="flex flex-col gap-2">
        <Notice tone={isUnheard || isPartial ? 'warning' : look.tone} icon={look.icon}>
          <Sentence>{told.summary}</Sentence>
        </Notice>
        <WhyQuiet alert={alert} told={told} />
        {newestFirst.length > 0 && <Messages messages={newestFirst.slice(0, MOST_SHOWN)} />}
        {newestFirst.length > MOST_SHOWN && (
          <details>
            <summary className="py-1 text-muted text-xs">{newestFirst.length - MOST_SHOWN} earlier</summary>
            <Messages messages={newestFirst.slice(MOST_SHOWN)} />
          </details>
        )}
      </div>
    </Panel>
  );
}

import type { ApiStopAnswer } from '@tideline/api';
import { HardDrive, Hourglass } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCompact } from '../../format/numbers';
import { Name } from '../../shell/names';
import { Sentence } from '../../time/sentence';
import { Time } from '../../time/time';
import { Fact, Facts } from '../../ui/facts';
import { Notice } from '../../ui/notice';
import { show } from '../../ui/values';
import { Remedy } from '../advice/remedy';
import { VerdictBadge } from './verdict-badge';

const TRAFFIC = {
  'last-week': "Last week's, for those hours",
  'present-rate': 'The present rate',
  none: 'Not known',
};

function TopicAnswer({
  answer,
  open,
}: {
  answer: ApiStopAnswer['topics'][number];
  open: boolean;
}): ReactNode {
  return (
    <details open={open} className="rounded-md border px-3 py-2">
      <summary>
        <span className="mr-2 font-medium">
          <Name>{answer.topic}</Name>
        </span>
        <VerdictBadge verdict={answer.verdict} />
      </summary>
      <p className="wrap-anywhere mt-2">
        <Sentence>{answer.reason}</Sentence>
      </p>
      <Facts className="my-2">
        {answer.lossAt && (
          <Fact label="First loss" note={answer.limit}>
            <Time at={answer.lossAt} withZone />
          </Fact>
        )}
        <Fact label="Time left on return">{show.seconds(answer.marginSeconds)}</Fact>
        <Fact label="Backlog">{show.bytes(answer.backlogBytes)}</Fact>
        <Fact label="Caught up" note={`reading at ${formatCompact(answer.readSpeed)} times the write rate`}>
          {answer.caughtUpAt ? <Time at={answer.caughtUpAt} withZone /> : show.text(null)}
        </Fact>
        <Fact label="Traffic assumed">{TRAFFIC[answer.trafficBasis]}</Fact>
      </Facts>
      {answer.remedy && <Remedy remedy={answer.remedy} />}
    </details>
  );
}

export function StopAnswer({ answer }: { answer: ApiStopAnswer }): ReactNode {
  return (
    <section aria-label="Answer" className="mt-4 flex flex-col gap-3 border-t pt-4">
      <p role="status" className="wrap-anywhere">
        <VerdictBadge verdict={answer.verdict} /> <Sentence>{answer.summary}</Sentence>
      </p>
      {answer.commitsExpireAt && (
        <Notice tone="critical" icon={Hourglass} title="Its commits expire first,">
          at <Time at={answer.commitsExpireAt} withZone />.
        </Notice>
      )}
      {answer.volumesAtRisk.map(({ broker, path }) => (
        <Notice key={`${broker} ${path}`} tone="critical" icon={HardDrive} title="A volume would fill:">
          {path} on broker {broker}.
        </Notice>
      ))}
      {answer.topics.map((topic, index) => (
        <TopicAnswer key={topic.topic} answer={topic} open={index === 0} />
      ))}
    </section>
  );
}

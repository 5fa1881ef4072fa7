import type { ApiTopic } from '@tideline/api';
import { formatBytes, formatDuration, SECOND } from '@tideline/core';
import type { ReactNode } from 'react';
import { formatLimit } from '../../format/settings';
import { Fact, Facts } from '../../ui/facts';
import { Panel } from '../../ui/panel';
import { show } from '../../ui/values';
import { LimitFacts } from './limit-facts';

export function configuredRetention({ config }: Pick<ApiTopic, 'config'>): ReactNode {
  if (config === null) return show.text(null);
  return config.deletes ? formatLimit('retention.ms', config.retentionMs) : 'Compacted';
}

function Bar({
  label,
  share,
  fill,
  children,
}: {
  label: string;
  share: number | null;
  fill: string;
  children: ReactNode;
}): ReactNode {
  return (
    <div>
      <div className="flex justify-between gap-3">
        <span className="text-muted">{label}</span>
        <span className="font-medium">{children}</span>
      </div>
      <div
        aria-hidden
        className={`mt-1 h-2 rounded-full ${share === null ? 'border border-edge border-dashed' : fill}`}
        style={{ width: `${Math.max(1, (share ?? 1) * 100)}%` }}
      />
    </div>
  );
}

/** What the settings promise, against how far back the log really reaches. */
export function RetentionPanel({ topic }: { topic: ApiTopic }): ReactNode {
  const { config, oldestRecordAgeSeconds: actual } = topic;
  const configured =
    config?.deletes && config.retentionMs !== 'unlimited' ? config.retentionMs / SECOND : null;
  const longest = Math.max(configured ?? 0, actual ?? 0, 1);
  return (
    <Panel title="Configured against actual retention">
      <div className="mb-3 flex flex-col gap-2.5">
        <Bar label="Configured" share={configured === null ? null : configured / longest} fill="bg-edge">
          {configuredRetention(topic)}
        </Bar>
        <Bar
          label="Actual: the oldest record"
          share={actual === null ? null : actual / longest}
          fill="bg-sea"
        >
          {show.seconds(actual)}
        </Bar>
      </div>
      <Facts>
        <LimitFacts config={config} />
        {config && <Fact label="segment.bytes">{formatBytes(config.segmentBytes)}</Fact>}
        {config && <Fact label="segment.ms">{formatDuration(config.segmentMs)}</Fact>}
      </Facts>
    </Panel>
  );
}

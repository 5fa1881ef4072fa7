import type { ApiRetentionCut } from '@tideline/api';
import type { ReactNode } from 'react';
import { formatSeconds } from '../../format/numbers';
import { TopicLink } from '../../shell/links';
import { Command } from '../../ui/command';
import { show } from '../../ui/values';

export function RetentionCut({ cluster, cut }: { cluster: string; cut: ApiRetentionCut }): ReactNode {
  return (
    <div className="flex flex-col gap-1.5">
      <p>
        Keep {formatSeconds(cut.retentionSeconds)} of{' '}
        <TopicLink cluster={cluster} topic={cut.topic} className="link" />.{' '}
        {cut.bytesSaved === 0 ? (
          'This saves no space.'
        ) : (
          <>
            Saves about <strong className="font-semibold">{show.bytes(cut.bytesSaved)}</strong> of disk,
            across all replicas.
          </>
        )}
      </p>
      <Command label={`Command for ${cut.topic}`} text={cut.command} />
    </div>
  );
}

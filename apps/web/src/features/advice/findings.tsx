import type { ApiTopic } from '@tideline/api';
import { Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { sentenceCase } from '../../format/names';
import { Sentence } from '../../time/sentence';
import { Notice } from '../../ui/notice';

export function Findings({ findings }: { findings: ApiTopic['findings'] }): ReactNode {
  if (findings.length === 0) return null;
  return (
    <section aria-label="Findings" className="flex flex-col gap-2">
      {findings.map(({ kind, severity, message }) => (
        <Notice
          key={kind}
          tone={severity === 'warning' ? 'warning' : 'sea'}
          icon={severity === 'warning' ? TriangleAlert : Info}
          title={`${sentenceCase(kind)}.`}
        >
          <Sentence>{message}</Sentence>
        </Notice>
      ))}
    </section>
  );
}

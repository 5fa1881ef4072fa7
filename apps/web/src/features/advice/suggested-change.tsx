import type { ApiTopicReview } from '@tideline/api';
import type { ReactNode } from 'react';
import { Command } from '../../ui/command';
import { show } from '../../ui/values';

type Change = Pick<ApiTopicReview, 'change' | 'diskChangeBytes' | 'sizeLimitBinds'>;

const REMARKS = { cut: 'a cut', raise: 'a raise', keep: 'as now', none: null };

export function remarkOn({ change, sizeLimitBinds }: Change): string | null {
  return sizeLimitBinds ? 'size limit too low' : REMARKS[change];
}

function DiskChange({ bytes }: { bytes: number | null }): ReactNode {
  if (bytes === null) return <p>The change in disk is not known.</p>;
  if (bytes === 0) return <p>The disk stays as it is.</p>;
  return (
    <p>
      {bytes < 0 ? 'Saves' : 'Adds'} about{' '}
      <strong className="font-semibold">{show.bytes(Math.abs(bytes))}</strong> of disk, across all replicas.
    </p>
  );
}

export function SuggestedChange({
  row: { topic, diskChangeBytes, sizeLimitBinds },
  command,
}: {
  row: Change & { topic: string };
  command: string;
}): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      {sizeLimitBinds && <p>At peak writes, the present retention.bytes would delete sooner than that.</p>}
      <DiskChange bytes={diskChangeBytes} />
      <Command label={`Command for ${topic}`} text={command} />
    </div>
  );
}

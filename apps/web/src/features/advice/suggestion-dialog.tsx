import type { ApiTopicReview, ApiTopicRow } from '@tideline/api';
import { describeSeconds } from '@tideline/api/wording';
import { formatCount, notCheckedClause, printable } from '@tideline/core';
import type { ReactNode } from 'react';
import { Command } from '../../ui/command';
import { Dialog } from '../../ui/dialog';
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

export function describeEvidence(days: number | null): string {
  return `${days === null || days < 1 ? 'under a day' : formatCount(Math.floor(days), 'day')} of evidence`;
}

interface Props {
  row: Change & Pick<ApiTopicRow, 'topic' | 'worstLagSeconds' | 'evidenceDays'>;
  suggestion: NonNullable<ApiTopicReview['suggestion']>;
  /** Unless the page says so itself. */
  notChecked?: readonly string[];
}

/** A suggested retention, which opens its reasons and its command. */
export function SuggestionDialog({ row, suggestion, notChecked = [] }: Props): ReactNode {
  const needed = describeSeconds(suggestion.retentionSeconds);
  return (
    <Dialog
      trigger={
        <button type="button" className="link">
          {needed}
        </button>
      }
      title={`Keep ${needed}`}
      description={`The worst lag age of any reader (${describeSeconds(row.worstLagSeconds)}, in ${describeEvidence(row.evidenceDays)}) plus the outage allowance${printable(notCheckedClause(notChecked))}. Readers that commit nothing, and replays that you may want later, are not allowed for.`}
    >
      {() => (
        <div className="flex flex-col gap-2">
          {row.sizeLimitBinds && (
            <p>At peak writes, the present retention.bytes would delete sooner than that.</p>
          )}
          <DiskChange bytes={row.diskChangeBytes} />
          <Command label={`Command for ${row.topic}`} text={suggestion.command} />
        </div>
      )}
    </Dialog>
  );
}

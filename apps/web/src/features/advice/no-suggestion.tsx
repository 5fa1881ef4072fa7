import { WITHHELD_REASONS, type WithheldReason } from '@tideline/core';
import type { ReactNode } from 'react';

export function NoSuggestion({ withheld }: { withheld: WithheldReason | null }): ReactNode {
  return (
    <span className="whitespace-normal text-muted">None{withheld && `: ${WITHHELD_REASONS[withheld]}`}</span>
  );
}

import type { ApiSubscriptionDetail } from '@tideline/api';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import type { SubscriptionNames } from '../../shell/names';
import { Select } from '../../ui/choices';
import { Panel } from '../../ui/panel';
import { Remedy } from '../advice/remedy';
import { BuyTimeDialog } from '../raises/actions';

const CHOICES = ['1h', '6h', '1d', '3d', '7d'] as const;
type Choice = (typeof CHOICES)[number];

const PARSER = parseAsStringLiteral(CHOICES);
const OPTIONS = [
  { value: '' as const, label: 'Time to buy' },
  ...CHOICES.map((value) => ({ value, label: `Buy ${value}` })),
];

/** The time that the remedy should buy; null leaves it to the config. */
export function useRemedyBuys(): [Choice | null, (choice: Choice | null) => unknown] {
  return useQueryState('buys', PARSER);
}

interface RemedyPanelProps {
  title: string;
  names: SubscriptionNames;
  detail: ApiSubscriptionDetail;
}

export function RemedyPanel({ title, names, detail: { remedy, mayHold } }: RemedyPanelProps): ReactNode {
  const [buys, setBuys] = useRemedyBuys();
  return (
    <Panel
      id="remedy"
      title={title}
      actions={
        <Select
          label="Time to buy"
          value={buys ?? ''}
          options={OPTIONS}
          onChange={(value) => setBuys(value || null)}
        />
      }
    >
      {remedy ? (
        <Remedy remedy={remedy} action={mayHold && <BuyTimeDialog names={names} remedy={remedy} />} />
      ) : (
        <p className="text-muted">No raise of retention is called for to buy this much time.</p>
      )}
    </Panel>
  );
}

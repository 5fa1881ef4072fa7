import type { ApiLossRange } from '@tideline/api';
import type { ReactNode } from 'react';
import { Time } from '../../time/time';
import { NotAvailable } from '../../ui/values';

export function RecordSpan({
  span: { recordsFrom, recordsTo },
}: {
  span: Pick<ApiLossRange, 'recordsFrom' | 'recordsTo'>;
}): ReactNode {
  if (recordsTo === null)
    return recordsFrom === null ? (
      <NotAvailable />
    ) : (
      <>
        <Time at={recordsFrom} /> onwards
      </>
    );
  return (
    <>
      {recordsFrom ? <Time at={recordsFrom} /> : 'up'} to <Time at={recordsTo} />
    </>
  );
}

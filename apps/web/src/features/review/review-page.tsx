'use client';

import { describeMissing, describeWithheld } from '@tideline/api/wording';
import { printable } from '@tideline/core';
import { FileText } from 'lucide-react';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { useApi } from '../../client/use-api';
import { ClusterFilter } from '../../shell/cluster-filter';
import { PageLink } from '../../shell/links';
import { Page } from '../../shell/page-frame';
import { buttonClasses } from '../../ui/button';
import { Headline } from './headline';
import { ReaderOutages, TeamOutages } from './outage-tables';
import { RetentionTable } from './retention-table';
import { OutageChoice, PAGE_SIZE, useOutage, useScope } from './scope';
import { ClusterOutlooks, TeamStorage } from './storage-tables';

/** As the tables ask for their first pages, so that one request serves both. */
const FIRST_PAGE = { limit: PAGE_SIZE, offset: 0 };

function Summary(): ReactNode {
  const scope = useScope();
  const outages = useApi('/review/outages', { ...scope, ...FIRST_PAGE, dir: 'asc' });
  const storage = useApi('/review/teams', { ...scope, outage: useOutage(), ...FIRST_PAGE, dir: 'desc' });
  const data = outages.data && storage.data && { outages: outages.data, storage: storage.data.all };
  return (
    <Loaded resource={{ data, failure: outages.failure ?? storage.failure }} framed>
      {({ outages: { all, notChecked }, storage: totals }) => (
        <>
          <Headline outages={all} storage={totals} />
          <p className="wrap-anywhere -mt-2 px-1 text-muted text-xs">
            {notChecked.length > 0 && printable(`Not checked: ${notChecked.join('; ')}. `)}
            {describeWithheld(totals)} {describeMissing(totals)}
          </p>
        </>
      )}
    </Loaded>
  );
}

export function ReviewPage(): ReactNode {
  const actions = (
    <>
      <ClusterFilter />
      <OutageChoice />
      <PageLink path="/report" className={buttonClasses()}>
        <FileText className="size-3.5" aria-hidden />
        Weekly report
      </PageLink>
    </>
  );
  return (
    <Page title="Review" actions={actions}>
      <Summary />
      <div className="grid items-start gap-4 xl:grid-cols-2">
        <TeamOutages />
        <ReaderOutages />
      </div>
      <RetentionTable />
      <div className="grid items-start gap-4 xl:grid-cols-[3fr_2fr]">
        <TeamStorage />
        <ClusterOutlooks />
      </div>
    </Page>
  );
}

'use client';

import type { ApiWeeklyReport } from '@tideline/api';
import {
  type ReportSection,
  reportPeriod,
  reportSections,
  reportSummary,
  reportTitle,
} from '@tideline/api/wording';
import { Printer } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { Loaded } from '../../client/loaded';
import { type Resource, useApi } from '../../client/use-api';
import { PageLink } from '../../shell/links';
import { Page } from '../../shell/page-frame';
import { useTeamFilter } from '../../shell/team-filter';
import { Button, buttonClasses } from '../../ui/button';
import { classes } from '../../ui/classes';
import { WholeDates } from '../../ui/whole-dates';
import { Headline } from './headline';

/** A date or a size, which is not broken across lines. */
const SHORT_CELL = 10;

/** Unlike the dashboard's tables, it hides no column and scrolls nowhere, since paper cannot. */
function Section({
  section: { heading, note, columns, rows, total },
}: {
  section: ReportSection;
}): ReactNode {
  const cell = (index: number): string => (index === 0 ? 'w-2/5 py-1.5 text-left' : 'py-1.5 pl-3 text-right');
  return (
    <section aria-label={heading} className={classes(rows.length <= 10 && 'break-inside-avoid')}>
      <h2 className="break-after-avoid font-semibold text-[0.9375rem]">{heading}</h2>
      <p className="break-after-avoid text-muted text-xs">{note}</p>
      {rows.length > 0 && (
        <table className="mt-1 w-full">
          <thead className="text-muted text-xs">
            <tr>
              {columns.map((name, index) => (
                <th key={name} scope="col" className={classes(cell(index), 'font-medium')}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          {rows.map(({ cells, line, page, command }) => (
            <tbody key={line + JSON.stringify(page)} className="break-inside-avoid border-t">
              <tr>
                {columns.map((name, index) => (
                  <td
                    key={name}
                    className={classes(
                      cell(index),
                      (cells[index] ?? '').length <= SHORT_CELL && 'whitespace-nowrap',
                    )}
                  >
                    {index === 0 ? (
                      <PageLink {...page} className="row-link wrap-anywhere">
                        {cells[0]}
                      </PageLink>
                    ) : (
                      <WholeDates>{cells[index]}</WholeDates>
                    )}
                  </td>
                ))}
              </tr>
              {command && (
                <tr>
                  <td colSpan={columns.length} className="pb-1.5">
                    <code className="wrap-anywhere select-all whitespace-pre-wrap text-muted text-xs">
                      {command}
                    </code>
                  </td>
                </tr>
              )}
            </tbody>
          ))}
        </table>
      )}
      {total > rows.length && (
        <p className="border-t pt-1.5 text-muted text-xs">… and {total - rows.length} more.</p>
      )}
    </section>
  );
}

function Report({
  resource,
  wasSent,
}: {
  resource: Resource<ApiWeeklyReport>;
  wasSent?: boolean;
}): ReactNode {
  const actions = (
    <div className="flex gap-1.5 print:hidden">
      {wasSent && (
        <PageLink path="/report" className={buttonClasses()}>
          As of now
        </PageLink>
      )}
      <Button icon={Printer} onClick={() => print()}>
        Print
      </Button>
    </div>
  );
  return (
    <div className="mx-auto flex w-full max-w-4xl flex-col gap-4">
      <Page title={resource.data ? reportTitle(resource.data) : 'Weekly report'} actions={actions}>
        <Loaded resource={resource} framed>
          {(report) => (
            <>
              <div>
                <p className="text-muted text-xs">
                  {reportPeriod(report)}
                  {wasSent && ', as it was sent'}
                </p>
                <p className="wrap-anywhere mt-1">{reportSummary(report)}</p>
              </div>
              <Headline outages={report.outages} storage={report.storage} />
              <div className="space-y-6 rounded-lg border bg-surface p-4 sm:px-5 print:space-y-5 print:border-0 print:p-0">
                {reportSections(report).map((section) => (
                  <Section key={section.heading} section={section} />
                ))}
              </div>
            </>
          )}
        </Loaded>
      </Page>
    </div>
  );
}

function SentReport({ id }: { id: string }): ReactNode {
  return <Report resource={useApi('/weekly-report/{id}', { id })} wasSent />;
}

function PresentReport(): ReactNode {
  return <Report resource={useApi('/weekly-report', { team: useTeamFilter() })} />;
}

export function ReportPage(): ReactNode {
  const id = useSearchParams().get('id');
  return id ? <SentReport key={id} id={id} /> : <PresentReport />;
}

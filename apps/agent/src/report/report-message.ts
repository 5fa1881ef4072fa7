import type { ApiWeeklyReport } from '@tideline/api';
import { reportSections, reportSummary, reportTitle } from '@tideline/api/wording';
import type { Notification } from '@tideline/core';

const LINES_PER_SECTION = 3;

export function reportMessage(
  report: ApiWeeklyReport,
  where: { id: string; reportId: string; channel: string; publicUrl: string | null },
): Notification {
  const { id, reportId, channel, publicUrl } = where;
  const { team } = report;
  const query = new URLSearchParams({ id: reportId, ...(team !== null && { team }) });
  return {
    id,
    channel,
    cluster: null,
    reason: 'report',
    createdAt: Date.now(),
    title: `${reportTitle(report)}, to ${report.to.slice(0, 10)}`,
    link: publicUrl && `${publicUrl}/report?${query}`,
    alerts: [],
    alertIds: [],
    incidentKey: null,
    report: {
      id: reportId,
      team,
      summary: reportSummary(report),
      sections: reportSections(report).map(({ heading, note, rows, total }) => ({
        heading,
        note,
        lines: rows.slice(0, LINES_PER_SECTION).map(({ line }) => line),
        total,
      })),
    },
  };
}

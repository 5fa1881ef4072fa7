import { DEFAULT_OUTAGE, NO_TEAMS, type WeeklyReport } from '@tideline/core';
import { type ApiWeeklyReport, weeklyReport } from '../shapes/weekly-report';
import { presentLossIncident } from './loss';
import { presentRaise } from './raise';
import {
  presentClusterOutlook,
  presentOutageTotals,
  presentReaderOutage,
  presentTopicReview,
} from './review';
import { toInstant, toSeconds } from './units';

/** A ranking is cut short. What happened, and what is to be done, is listed whole in any but a terrible week. */
const RANKED = 10;
const LISTED = 50;

function excerpt<Item, Row>(
  all: readonly Item[],
  most: number,
  present: (item: Item) => Row,
): { total: number; items: Row[] } {
  return { total: all.length, items: all.slice(0, most).map(present) };
}

/** Parsing drops the fields that the shape does not name. */
export function presentWeeklyReport(report: WeeklyReport): ApiWeeklyReport {
  return weeklyReport.parse({
    ...report,
    from: toInstant(report.from),
    to: toInstant(report.to),
    outageSeconds: toSeconds(DEFAULT_OUTAGE.ms),
    losses: {
      ...excerpt(report.losses, LISTED, (loss) => presentLossIncident(loss, NO_TEAMS)),
      opened: report.losses.filter(({ openedAt }) => openedAt >= report.from).length,
    },
    nearMisses: excerpt(report.nearMisses, LISTED, (miss) => ({
      ...miss,
      from: toInstant(miss.from),
      leastHeadroomSeconds: toSeconds(miss.leastHeadroomMs),
    })),
    outages: presentOutageTotals(report.outages),
    weakestReaders: excerpt(report.readers, RANKED, presentReaderOutage),
    growth: excerpt(report.grown, RANKED, (topic) => topic),
    clusters: report.clusters.map(presentClusterOutlook),
    raisesToUndo: excerpt(report.raises, LISTED, (raise) => ({
      ...presentRaise(raise),
      command: raise.undoCommand,
    })),
    savings: excerpt(report.savings, RANKED, presentTopicReview),
  } satisfies ApiWeeklyReport);
}

/** Throws if the text is no report. */
export function parseWeeklyReport(json: string): ApiWeeklyReport {
  return weeklyReport.parse(JSON.parse(json));
}

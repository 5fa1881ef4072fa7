import { count, type Findings, type Run } from '../harness/benchmark';
import { chartRequests, measurePages, type PagesResult, type Timing } from './measure';
import { FULL_PLAN, reviewPlan, SMALL_PLAN } from './plan';
import { reviewRequests } from './review-requests';
import { teamRequests } from './team-requests';

const TARGET_MS = 200;

function describe({ request, p95Ms }: Timing): string {
  return `${Math.round(p95Ms)} ms ${request}`;
}

export async function benchPages(run: Run): Promise<Findings> {
  const plan = run.small ? SMALL_PLAN : FULL_PLAN;
  const work = `The slowest page at ${count(plan.topics * plan.partitions)} partitions, 95%`;
  return findingsOf(work, plan.rounds, await measurePages(plan, chartRequests, run));
}

export async function benchReview(run: Run): Promise<Findings> {
  const plan = reviewPlan(run.small ? SMALL_PLAN : FULL_PLAN);
  const work = `The review, the weekly report, Trends and Storage at ${count(plan.topics * plan.groups)} subscriptions, 95%`;
  return findingsOf(work, plan.rounds, await measurePages(plan, reviewRequests, run));
}

export async function benchTeamPages(run: Run): Promise<Findings> {
  const plan = { ...reviewPlan(run.small ? SMALL_PLAN : FULL_PLAN), days: SMALL_PLAN.days };
  const work = `The slowest page with a team chosen, at ${count(plan.topics * plan.groups)} subscriptions, 95%`;
  return findingsOf(work, plan.rounds, await measurePages(plan, teamRequests, run));
}

function findingsOf(work: string, rounds: number, { timings, polls }: PagesResult): Findings {
  const [baseline, ...pages] = timings;
  const [slowest] = pages.toSorted((a, b) => b.p95Ms - a.p95Ms);
  if (!baseline || !slowest) throw new Error('No request was timed.');
  return {
    rows: [
      {
        work,
        measured: describe(slowest),
        baseline: describe(baseline),
        target: `under ${TARGET_MS} ms`,
        met: slowest.p95Ms < TARGET_MS,
      },
    ],
    notes: [
      `Each request was timed ${rounds} times, during ${polls} polls. The first after a start, the median and 95%:`,
      ...pages.map(
        (timing) =>
          `${Math.round(timing.firstMs)} ms, ${Math.round(timing.medianMs)} ms, ${describe(timing)}`,
      ),
    ],
  };
}

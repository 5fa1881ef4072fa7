import { presentAlert, presentRetirement, presentSilence, toInstant } from '@tideline/api';
import { mayCoverTeam } from '@tideline/core';
import { readCoverage } from '@tideline/store';
import { authorOf, recordChange } from '../access/authorship';
import { assertKnownTeam, confinedMatch } from '../access/team-limits';
import { ApiError, found, quoted } from '../http/errors';
import { pageEnd, pageOf } from '../reads/paging';
import { chosenTeam } from '../reads/team';
import type { Answer, CallOf } from './handler';

export async function acknowledgeAlert(call: CallOf<'acknowledgeAlert'>): Answer<'acknowledgeAlert'> {
  const { store, id, body, now } = call;
  const author = authorOf(call, body.author);
  const acknowledged = await store.alerts.acknowledge({ ...body, alertId: id, author, at: now });
  const alert = found(acknowledged, `alert ${quoted(id)}`);
  await recordChange(call, author, id);
  return { alert: presentAlert(alert, call.config.teams) };
}

export async function acknowledgeAlerts(call: CallOf<'acknowledgeAlerts'>): Answer<'acknowledgeAlerts'> {
  const { store, body, now } = call;
  const author = authorOf(call, body.author);
  const count = await store.alerts.acknowledgeMatching({
    ...body,
    match: confinedMatch(call, body.match),
    teams: call.config.teams,
    author,
    at: now,
  });
  if (count > 0)
    await recordChange(
      call,
      author,
      JSON.stringify({ ...body.match, kind: body.kind ?? undefined, severity: body.severity }),
    );
  return { count };
}

export async function acknowledgeSeenAlerts(
  call: CallOf<'acknowledgeSeenAlerts'>,
): Answer<'acknowledgeSeenAlerts'> {
  const { alerts, note } = call.body;
  const author = authorOf(call, call.body.author);
  const outcome = await call.store.alerts.acknowledgeSeen(alerts, { author, note, at: call.now });
  const ids = alerts.map(({ id }) => id).filter((id) => !outcome.outOfDate.includes(id));
  if (ids.length > 0) await recordChange(call, author, ids.join(' '));
  return outcome;
}

export async function listSilences({
  store,
  config,
  query,
  now,
}: CallOf<'listSilences'>): Answer<'listSilences'> {
  const { items, nextCursor } = await store.alerts.silences({
    ...query,
    team: chosenTeam({ config, query }),
    now,
  });
  const breaks = items.length > 0 && !query.ended ? await store.alerts.countBreaks() : null;
  const silences = items.map((silence) => ({
    ...presentSilence(silence, now),
    brokenBy: breaks?.get(silence.id) ?? 0,
  }));
  return { silences, nextCursor };
}

export async function addSilence(call: CallOf<'addSilence'>): Answer<'addSilence'> {
  const { store, body } = call;
  const author = authorOf(call, body.author);
  // A start of `now` was read a moment after the call began, and must not leave the silence scheduled.
  const now = Date.now();
  const silence = await store.alerts.addSilence(
    { ...body, match: confinedMatch(call, body.match), author, createdAt: now },
    body.requestId,
  );
  if (silence.createdAt === now) await recordChange(call, author, silence.id);
  return { silence: presentSilence(silence, now) };
}

export async function getCoverage({
  store,
  config,
  query,
  now,
}: CallOf<'getCoverage'>): Answer<'getCoverage'> {
  const { kind = null, plannedWork, endsAt, ...match } = query;
  assertKnownTeam({ config }, match);
  const { subscriptions, alerts, breaking } = await readCoverage(
    store,
    match,
    endsAt === undefined ? null : { kind, plannedWork, endsAt, createdAt: now },
  );
  const [first] = breaking;
  return {
    subscriptions: subscriptions.items.map(({ cluster, group, topic }) => ({ cluster, group, topic })),
    subscriptionCount: subscriptions.total,
    alerts: alerts.map((alert) => {
      const { id, revision, cluster, group, topic, volume, kind } = alert;
      const acknowledged = alert.acknowledgement !== null;
      return { id, revision, cluster, group, topic, volume, kind, acknowledged, breaks: breaking.has(alert) };
    }),
    firstToBreak: first ? presentAlert(first, config.teams) : null,
  };
}

export async function endSilence(call: CallOf<'endSilence'>): Answer<'endSilence'> {
  const { store, id, query, now } = call;
  const author = authorOf(call, query.author);
  const silence = found(await store.alerts.expireSilence(id, author, now), `silence ${quoted(id)}`);
  await recordChange(call, author, id);
  return { silence: presentSilence(silence, now) };
}

export async function listRetirements({
  store,
  config,
  query,
}: CallOf<'listRetirements'>): Answer<'listRetirements'> {
  const team = chosenTeam({ config, query });
  const retirements = (await store.alerts.retirements()).filter((one) => mayCoverTeam(team, one));
  return {
    retirements: pageOf(retirements, query).map(presentRetirement),
    ...pageEnd(query, retirements.length),
  };
}

export async function addRetirement(call: CallOf<'addRetirement'>): Answer<'addRetirement'> {
  const author = authorOf(call, call.body.author);
  const retirement = await call.store.alerts.retire(
    { ...call.body, match: confinedMatch(call, call.body.match), author, createdAt: call.now },
    call.body.requestId,
  );
  if (retirement.createdAt === call.now) await recordChange(call, author, retirement.id);
  return { retirement: presentRetirement(retirement) };
}

export async function removeRetirement(call: CallOf<'removeRetirement'>): Answer<'removeRetirement'> {
  const { store, id, query } = call;
  if (!(await store.alerts.unretire(id)))
    throw new ApiError('not-found', `there is no retirement ${quoted(id)}`);
  await recordChange(call, authorOf(call, query.author), id);
  return { id };
}

export async function listChanges({ store, query }: CallOf<'listChanges'>): Answer<'listChanges'> {
  const { items, nextCursor } = await store.access.changes(query);
  return { changes: items.map((change) => ({ ...change, at: toInstant(change.at) })), nextCursor };
}

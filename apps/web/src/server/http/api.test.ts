import { type Endpoint, endpoints, LIMITS, type Operation } from '@tideline/api';
import { publishConfig } from '@tideline/config';
import { defaultClusterSettings } from '@tideline/core';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { call, refusal, requestTo, send, temporaryConfig } from '../testing/in-process';
import { answerApi } from './api';

const config = temporaryConfig();
const operations = Object.entries(endpoints) as [Operation, Endpoint][];

function get(path: string): Promise<string> {
  return refusal(answerApi(requestTo(`/api/v1${path}`)));
}

function postSilence(body: string, contentType = 'application/json'): Promise<string> {
  const init = { method: 'POST', body, headers: { 'content-type': contentType } };
  return refusal(answerApi(requestTo('/api/v1/silences', init)));
}

describe('before the first poll', () => {
  it('the report is empty, and the overview is not all clear', async () => {
    publishConfig({ ...config, clusters: [defaultClusterSettings('main', ['kafka.example:9092'])] });
    expect(await call('getReport')).toEqual({
      sampledAt: null,
      notChecked: [],
      clusters: [],
      topics: [],
      subscriptions: [],
    });
    expect(await call('getOverview')).toMatchObject({
      verdict: 'no-data',
      blindSpots: [{ cluster: 'main' }],
    });
    expect((await call('getStatus')).awaitedClusters).toEqual(['main']);
  });

  const lists = operations.filter(
    ([, { rows, query, path }]) => rows && !path.includes('{') && query?.safeParse({}).success,
  );

  it.each(lists)('%s answers, as JSON and as CSV with a header', async (name) => {
    await call(name);
    const csv = await send(name, { query: { format: 'csv' } });
    expect(await csv.text()).toMatch(/^[\w.]+(,[\w.]+)+\r\n/);
  });
});

describe('bad input', () => {
  it.each([
    ['/alerts?limit=1001', '400 limit: expected a whole number from 1 to 1000'],
    ['/alerts?limit=', '400 limit: expected a whole number from 1 to 1000'],
    ['/alerts?limit=1&limit=2', '400 the parameter "limit" is given twice'],
    ['/alerts?grup=a', '400 unknown parameter "grup"'],
    ['/alerts?cursor=nonsense', /^400 .*cursor/],
    ['/losses?cursor=nonsense', /^400 .*cursor/],
    ['/subscriptions?cursor=-1', /^400 .*cursor/],
    ['/subscriptions?match=payments', /^400 match: expected LABEL=PATTERN/],
    ['/subscriptions?status=fine', /^400 status: expected one or more of lost, critical/],
    ['/subscription?group=a', '400 topic: is required'],
    ['/subscription?group=a&topic=b', /^404 there is no subscription of group "a" to topic "b"/],
    ['/topic/series?topic=a&from=yesterday', /^400 from: expected now, now-6h/],
    ['/topic/series?topic=a&from=now&to=now-1h', '400 the end of the time range must come after its start'],
    ['/topic/series?topic=a&from=0', '400 the time range may be 1464d at most'],
    ['/what-if/retention?topic=a', '400 give retentionMs, retentionBytes or both'],
    ['/what-if/stop?group=a&from=now-2h&to=now-1h', '400 to: the stop must end in the future'],
    ['/alerts/none', '404 there is no alert "none"'],
    ['/nothing', /^404 there is no route/],
    ['/channels/test', '405 this route takes POST'],
  ])('GET %s', async (path, expected) => {
    expect(await get(path)).toMatch(expected);
  });

  it('in a body is refused, and stores nothing', async () => {
    const silence = { match: { group: 'a' }, endsAt: 'now+1h', reason: 'upgrade' };
    const changed = (change: object): Promise<string> =>
      postSilence(JSON.stringify({ ...silence, ...change }));
    expect(await postSilence('{"match":')).toBe('400 the body is not valid JSON');
    expect(await postSilence(JSON.stringify(silence), 'text/plain')).toMatch(/^415/);
    expect(await changed({ reason: 'x'.repeat(LIMITS.bodyBytes) })).toBe('413 a body may be 64 KiB at most');
    expect(await changed({ reason: ' ' })).toBe('400 reason: must not be empty');
    expect(await changed({ match: {} })).toMatch(/^400 match: name a cluster, a topic, a group or a team/);
    expect(await changed({ match: { groups: 'a' } })).toMatch(/^400 match: unknown field "groups"/);
    expect(await changed({ endsAt: 'now-1h' })).toMatch(/^400 .*must end after it starts/);
    expect((await call('listSilences')).silences).toEqual([]);
  });

  it('in any parameter gets an answer or a refusal, never a failure', async () => {
    const edges = [
      '',
      '0',
      '-1',
      '1e9',
      '2147483647',
      '99999999999999',
      'now',
      'now+9y',
      '1ms',
      '1y',
      'a\0',
      'true',
      'csv',
    ];
    const value = fc.oneof(fc.constantFrom(...edges), fc.string({ unit: 'binary' }));
    for (const [name, { method, query }] of operations) {
      if (method !== 'GET' || !query) continue;
      const required = Object.keys(query.shape).filter(
        (key) => !query.shape[key].safeParse(undefined).success,
      );
      const base = Object.fromEntries(required.map((key) => [key, key === 'to' ? 'now+1h' : '1']));
      const property = fc.asyncProperty(
        fc.constantFrom(...Object.keys(query.shape)),
        value,
        async (key, text) => {
          expect((await send(name, { query: { ...base, [key]: text } })).status, name).toBeLessThan(500);
        },
      );
      await fc.assert(property, { seed: 1, numRuns: 40 });
    }
  });
});

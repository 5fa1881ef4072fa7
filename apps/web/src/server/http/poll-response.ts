import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { PolledCluster } from '@tideline/api';
import { inChunks, PollCache } from '@tideline/api/serving';
import Negotiator from 'negotiator';
import type { Context } from '../context';
import { polledClusters, runDownMs } from '../reads/freshness';
import { streamed } from './respond';

interface PollText {
  name: string;
  contentType: string;
  partitions: boolean;
  /** Everyone who may read gets the same bytes, so it must use nothing but its argument. */
  render(clusters: PolledCluster[]): Iterable<string>;
  /** What changes between polls. */
  ending?: string;
}

const texts = new PollCache<Uint8Array[]>();
/** Next would compress the same megabytes again for each request. */
const compressed = new PollCache<Uint8Array>();

function takesGzip({ headers }: Request): boolean {
  const offer = new Negotiator({ headers: { 'accept-encoding': headers.get('accept-encoding') ?? '' } });
  return offer.encoding(['gzip']) !== undefined;
}

/** A text of every cluster's latest poll, kept until there is another poll or staleness changes what can be said. */
export async function respondWithPolls(
  request: Request,
  { store, now }: Context,
  { name, contentType, partitions, render, ending = '' }: PollText,
): Promise<Response> {
  const key = `${name} ${partitions}`;
  const states = await store.current.clusters();
  const polls = states.map((state) => [state.cluster, state.sampledAt, runDownMs(state, now)]);
  const text = await texts.get(key, polls, async () => {
    const reports = await store.current.report(undefined, { partitions });
    return [...inChunks(render(polledClusters(reports, now)))];
  });
  const chunks = [...text, Buffer.from(ending)];
  if (!takesGzip(request)) return streamed(chunks, { 'content-type': contentType });
  const bytes = await compressed.get(key, [polls, ending], () => promisify(gzip)(Buffer.concat(chunks)));
  return streamed([bytes], { 'content-type': contentType, 'content-encoding': 'gzip' });
}

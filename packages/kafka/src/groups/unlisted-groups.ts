import { nameSome } from '../cluster/problem-list';
import type { Reading } from '../cluster/reading';

/** In Azure's public cloud and its national ones. Nothing in the protocol tells that a listing is short. */
const EVENT_HUBS_HOST = /\.servicebus\.(windows\.net|usgovcloudapi\.net|chinacloudapi\.cn)$/i;

/** Says which readers a short listing may hide. `absent` are the named groups that turned out to have no commits. */
export function reportUnlisted({ settings, links, problems }: Reading, absent: readonly string[]): void {
  if (absent.length > 0) {
    const message = `No commits were found for ${nameSome('group', absent)} of namedGroups`;
    problems.add('coverage-gap', 'groups', message);
  }
  const isEventHubs = [...links.values()].some(({ address }) => EVENT_HUBS_HOST.test(address.host));
  if (isEventHubs && settings.namedGroups.length === 0) {
    const message =
      'Event Hubs may list only running groups, so one that stopped before Tideline saw it is not guarded; name it in namedGroups';
    problems.add('coverage-gap', 'groups', message);
  }
}

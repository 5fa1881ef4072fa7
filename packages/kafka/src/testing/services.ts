import { ApiVersions, DescribeConfigs, DescribeLogDirs, ListGroups, ListSegmentOffsets } from '../messages';
import type { ResponseOf } from '../wire/api';
import { type Rewrite, rewriting } from './counting-proxy';

type Settings = ResponseOf<typeof DescribeConfigs>['resources'][number]['configs'];

function topicSettings(change: (settings: Settings) => Settings): Rewrite {
  return rewriting(DescribeConfigs, (reply) => ({
    ...reply,
    resources: reply.resources.map((resource) =>
      // A broker's name is its id.
      /^\d*$/.test(resource.name) ? resource : { ...resource, configs: change(resource.configs) },
    ),
  }));
}

export function withTopicSetting(name: string, value: string): Rewrite {
  return topicSettings((settings) => [
    ...settings,
    ...settings.slice(0, 1).map((like) => ({ ...like, name, value })),
  ]);
}

/** Redpanda's source: ListOffsets knows only the end, and the bucket is listed as a directory. */
export const REDPANDA: Rewrite[] = [
  rewriting(ListSegmentOffsets, ({ topics }) => ({
    topics: topics.map(({ name, partitions }) => ({
      name,
      partitions: partitions.map((each) => ({ ...each, offsets: each.offsets.slice(0, 1) })),
    })),
  })),
  rewriting(DescribeLogDirs, (reply) => ({
    ...reply,
    directories: reply.directories.flatMap((local) => [local, { ...local, path: 'remote://bucket' }]),
  })),
];

/** The newest version of each request that Tideline sends, by key, as in the client logs of Event Hubs' users. */
const EVENT_HUBS_VERSIONS: Record<number, number> = { 2: 2, 3: 5, 9: 3, 15: 1, 16: 1, 18: 1, 32: 2 };

/** As its users report: old versions, no sizes, no `retention.bytes`, and only running groups in a listing. */
export function eventHubs(running: readonly string[]): Rewrite[] {
  return [
    rewriting(ApiVersions, (reply) => ({
      ...reply,
      apis: reply.apis.flatMap((api) => {
        const max = EVENT_HUBS_VERSIONS[api.key];
        return max === undefined ? [] : { ...api, max };
      }),
    })),
    topicSettings((settings) =>
      settings.filter(({ name }) => ['retention.ms', 'cleanup.policy'].includes(name)),
    ),
    rewriting(ListGroups, (reply) => ({
      ...reply,
      groups: reply.groups.filter(({ id }) => running.includes(id)),
    })),
  ];
}

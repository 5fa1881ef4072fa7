import type { ApiSubscription } from '@tideline/api';

/** Nothing needs saying of a reader that has been seen alive. */
export const STANDINGS: Record<ApiSubscription['standing'], { label: string; meaning: string } | null> = {
  alive: null,
  idle: {
    label: 'Idle since the first poll',
    meaning:
      'Tideline has never seen a member or a moving commit, but it may have crashed just before. When the first such reader turns critical, one page names them all.',
  },
  named: {
    label: 'Idle, named in a page',
    meaning: 'A page has given its deadline. By default it does not page again unless it is seen alive.',
  },
  dormant: {
    label: 'Dormant',
    meaning:
      'It was never seen alive, and was either losing data at first sight or appeared later. By default it gets a message and no page. Restart it or retire it.',
  },
};

export const DOUBTS: Record<NonNullable<ApiSubscription['doubt']>, string> = {
  markers: 'May be only transaction markers',
  'no-commit': 'Old records on a partition without a commit',
};

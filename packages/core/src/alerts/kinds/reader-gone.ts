import { readerOnTopic } from '../message/names';
import { observeNotice, readerKey } from '../observation';
import { noticePaging } from '../paging';
import type { Kind } from './kind';

const END_WITH_THEIR_READER: readonly string[] = [
  'retention-risk',
  'reader-stalled',
  'lag-age',
  'commits-expiring',
];

export const readerGone: Kind = {
  label: 'Reader deleted',
  about: 'notice',
  observe({ assessment, open, losses }) {
    const gone = assessment.notices.filter(({ kind }) => kind === 'reader-gone');
    if (gone.length === 0) return [];
    // Those who heard of its trouble get the news with its end, and need no second message.
    const ending = [...open.values()].filter(
      ({ kind, notices }) => END_WITH_THEIR_READER.includes(kind) && notices.length > 0,
    );
    const told = new Set(ending.filter(({ key }) => !losses.has(key)).map(readerKey));
    return gone
      .filter((notice) => !told.has(readerKey(notice)))
      .map((notice) => observeNotice(assessment, notice, noticePaging('reader-gone', 'gone')));
  },
  word: () => 'Deleted with unread records',
  subject: readerOnTopic,
};

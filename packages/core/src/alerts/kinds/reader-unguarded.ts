import { readerOnTopic } from '../message/names';
import { observeNotice } from '../observation';
import { noticePaging } from '../paging';
import type { Kind } from './kind';

export const readerUnguarded: Kind = {
  label: 'Not guarded',
  about: 'notice',
  observe: ({ assessment }) =>
    assessment.notices
      .filter(({ kind }) => kind === 'reader-unguarded')
      .map((notice) => observeNotice(assessment, notice, noticePaging('reader-unguarded', 'unguarded'))),
  word: () => 'Not guarded',
  subject: readerOnTopic,
};

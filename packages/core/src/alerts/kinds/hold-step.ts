import { readerOnTopic } from '../message/names';
import { observeNotice } from '../observation';
import { noticePaging } from '../paging';
import type { Kind } from './kind';

export const holdStep: Kind = {
  label: 'Hold',
  about: 'notice',
  observe: ({ assessment }) =>
    assessment.notices
      .filter(({ kind }) => kind === 'hold-step')
      .map((notice) => observeNotice(assessment, notice, noticePaging('hold-step', 'for-information'))),
  word: () => 'Hold',
  subject: readerOnTopic,
};

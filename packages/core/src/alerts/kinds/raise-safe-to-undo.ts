import { observeNotice } from '../observation';
import { noticePaging } from '../paging';
import type { Kind } from './kind';

export const raiseSafeToUndo: Kind = {
  label: 'Safe to undo',
  about: 'notice',
  observe: ({ assessment }) =>
    assessment.notices
      .filter(({ kind }) => kind === 'raise-safe-to-undo')
      .map((notice) =>
        observeNotice(assessment, notice, noticePaging('raise-safe-to-undo', 'for-information')),
      ),
  word: () => 'Safe to undo',
  subject: ({ topic }) => `the raise on ${topic}`,
};

import { type ReactNode, useState } from 'react';
import { refreshAll } from '../../client/use-api';
import { useAppState } from '../../shell/app-state';
import { Field } from '../../ui/field';
import { Form } from '../../ui/form';

const AUTHOR_KEY = 'tideline-author';

/** The name last typed in this browser. Where people sign in, the server records theirs instead. */
export function rememberedAuthor(): string | undefined {
  return localStorage.getItem(AUTHOR_KEY) || undefined;
}

/** `randomUUID` is missing on pages that are served over plain HTTP. */
function newRequestId(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

interface DecisionFormProps {
  submitLabel: string;
  /** `requestId` is the same for each try, so that one whose answer was lost is not done twice. */
  decide(field: (name: string) => string, author: string | undefined, requestId: string): Promise<unknown>;
  onDone(): void;
  children: ReactNode;
}

/** A form whose outcome is recorded with its author. */
export function DecisionForm({ submitLabel, decide, onDone, children }: DecisionFormProps): ReactNode {
  const asksName = useAppState().session?.signInRequired !== true;
  const [requestId] = useState(newRequestId);

  async function submit(field: (name: string) => string): Promise<void> {
    await decide(field, field('author').trim() || undefined, requestId);
    if (asksName) localStorage.setItem(AUTHOR_KEY, field('author').trim());
    onDone();
    await refreshAll();
  }

  return (
    <Form submitLabel={submitLabel} onSubmit={submit}>
      {children}
      {asksName && (
        <Field label="Your name" name="author" defaultValue={rememberedAuthor()} maxLength={200} required />
      )}
    </Form>
  );
}

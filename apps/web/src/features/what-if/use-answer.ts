import { useRef, useState } from 'react';

interface Answering<Answer> {
  answer: Answer | null;
  /** For when the question changes. An answer that is on its way is dropped too. */
  forget(): void;
  show(pending: Promise<Answer>): Promise<void>;
}

/** The answer to what the form says now, and to nothing earlier. */
export function useAnswer<Answer>(): Answering<Answer> {
  const [answer, setAnswer] = useState<Answer | null>(null);
  const awaited = useRef<Promise<Answer> | null>(null);

  function forget(): void {
    awaited.current = null;
    setAnswer(null);
  }

  async function show(pending: Promise<Answer>): Promise<void> {
    awaited.current = pending;
    const arrived = await pending;
    if (awaited.current === pending) setAnswer(arrived);
  }

  return { answer, forget, show };
}

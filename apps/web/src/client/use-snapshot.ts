import { useEffect, useEffectEvent, useState } from 'react';
import type { RequestFailure } from './request';
import type { Resource } from './use-api';

const TYPING_PAUSE_MS = 200;

export interface Snapshot<Data> extends Resource<Data> {
  /** False while `data` is still that of an earlier key. */
  isCurrent: boolean;
  retake(): Promise<Data>;
}

/** What a form shows to be decided on. Unlike the page, it changes only with its key, or when it is retaken. */
export function useSnapshot<Data>(key: string, load: () => Promise<Data>): Snapshot<Data> {
  const [taken, setTaken] = useState<{ key: string; data?: Data; failure?: RequestFailure }>();
  const take = useEffectEvent(() =>
    load().then(
      (data) => ({ key, data }),
      (failure: RequestFailure) => ({ key, failure }),
    ),
  );
  const isCurrent = taken?.key === key;
  const waitMs = taken ? TYPING_PAUSE_MS : 0;

  useEffect(() => {
    if (isCurrent) return;
    let isWanted = true;
    const timer = setTimeout(async () => {
      const answer = await take();
      if (isWanted && answer.key === key) setTaken(answer);
    }, waitMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [key, isCurrent, waitMs]);

  async function retake(): Promise<Data> {
    const data = await load();
    setTaken({ key, data });
    return data;
  }

  return { data: taken?.data, failure: taken?.failure, isCurrent, retake };
}

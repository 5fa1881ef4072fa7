'use client';

import { Dialog as Primitive, Slot } from 'radix-ui';
import { createContext, type ReactNode, useContext, useEffect, useState } from 'react';
import { DialogBox, type DialogProps } from '../../ui/dialog';

interface Opened extends Omit<DialogProps, 'trigger'> {
  opener: HTMLElement;
  key: number;
}

const OpenDecision = createContext<(opened: Opened) => void>(() => {});

/** Holds the open form apart from the page, where a refresh can take away the row or button that opened it. */
export function DecisionHost({ children }: { children: ReactNode }): ReactNode {
  const [opened, setOpened] = useState<Opened | null>(null);

  useEffect(() => {
    const close = (): void => setOpened(null);
    addEventListener('popstate', close);
    return () => removeEventListener('popstate', close);
  }, []);

  // A slow answer must not close the form that was opened after it.
  const close = (): void => setOpened((current) => (current === opened ? null : current));

  return (
    <OpenDecision value={setOpened}>
      {children}
      {opened && (
        <Primitive.Root key={opened.key} open onOpenChange={close}>
          <DialogBox
            title={opened.title}
            description={opened.description}
            onCloseAutoFocus={() => opened.opener.focus()}
          >
            {opened.children(close)}
          </DialogBox>
        </Primitive.Root>
      )}
    </OpenDecision>
  );
}

/** Its form keeps what the page showed when it was opened, which is what the person decides on. */
export function DecisionDialog({ trigger, ...dialog }: DialogProps): ReactNode {
  const open = useContext(OpenDecision);
  return (
    <Slot.Root
      aria-haspopup="dialog"
      onClick={(event) => open({ ...dialog, opener: event.currentTarget, key: event.timeStamp })}
    >
      {trigger}
    </Slot.Root>
  );
}

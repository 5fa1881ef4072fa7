import { X } from 'lucide-react';
import { Dialog as Primitive } from 'radix-ui';
import { type ReactElement, type ReactNode, useState } from 'react';
import { IconButton } from './button';

export interface DialogProps {
  trigger: ReactElement;
  title: string;
  description: string;
  children(close: () => void): ReactNode;
}

interface DialogBoxProps extends Pick<DialogProps, 'title' | 'description'> {
  onCloseAutoFocus?(event: Event): void;
  children: ReactNode;
}

/** A sheet from the bottom on a phone, a centred box elsewhere. */
export function DialogBox({ title, description, onCloseAutoFocus, children }: DialogBoxProps): ReactNode {
  return (
    <Primitive.Portal>
      <Primitive.Overlay className="fixed inset-0 z-40 flex items-end justify-center bg-scrim sm:items-center sm:p-6">
        <Primitive.Content
          onCloseAutoFocus={onCloseAutoFocus}
          className="relative max-h-[92dvh] w-full overflow-y-auto rounded-t-xl border bg-surface p-5 shadow-xl sm:max-w-xl sm:rounded-xl"
        >
          <Primitive.Title className="pr-8 font-semibold text-lg">{title}</Primitive.Title>
          <Primitive.Description className="mt-1 mb-4 text-muted">{description}</Primitive.Description>
          {children}
          <Primitive.Close asChild>
            <IconButton icon={X} label="Close" className="absolute top-4 right-4" />
          </Primitive.Close>
        </Primitive.Content>
      </Primitive.Overlay>
    </Primitive.Portal>
  );
}

export function Dialog({ trigger, title, description, children }: DialogProps): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Primitive.Root open={open} onOpenChange={setOpen}>
      <Primitive.Trigger asChild>{trigger}</Primitive.Trigger>
      <DialogBox title={title} description={description}>
        {children(() => setOpen(false))}
      </DialogBox>
    </Primitive.Root>
  );
}

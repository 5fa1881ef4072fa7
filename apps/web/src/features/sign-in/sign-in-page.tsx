'use client';

import type { ApiSession } from '@tideline/api';
import { CircleAlert } from 'lucide-react';
import { useSearchParams } from 'next/navigation';
import { type ReactNode, useEffect } from 'react';
import { Loaded } from '../../client/loaded';
import { post } from '../../client/request';
import { useApi } from '../../client/use-api';
import { Logo } from '../../shell/logo';
import { buttonClasses } from '../../ui/button';
import { Field } from '../../ui/field';
import { Form } from '../../ui/form';
import { Notice } from '../../ui/notice';
import { destination } from './destination';

const NEXT_KEY = 'tideline-next';

function explain(error: string): string {
  if (error === 'expired')
    return 'Your session has ended. Sign in to return to the same page. A form that was open was not saved.';
  return error === 'denied'
    ? 'Your account has no role in Tideline.'
    : 'Single sign-on did not finish. Try again.';
}

function Methods({ session }: { session: ApiSession }): ReactNode {
  const params = useSearchParams();
  const error = params.get('error');
  // The server forgets a single sign-on that took too long, so this tab remembers where it was going.
  const next = destination(params.get('next') ?? (error && sessionStorage.getItem(NEXT_KEY)));
  useEffect(() => sessionStorage.setItem(NEXT_KEY, next), [next]);

  async function signIn(field: (name: string) => string): Promise<void> {
    await post('/session', { name: field('name'), password: field('password') });
    location.assign(next);
  }

  if (!session.signInRequired || session.user) {
    return (
      <a href={next} className={buttonClasses('primary')}>
        Continue to the dashboard
      </a>
    );
  }
  return (
    <>
      {error && (
        <Notice tone={error === 'expired' ? 'warning' : 'critical'} icon={CircleAlert} role="alert">
          {explain(error)}
        </Notice>
      )}
      {session.methods.includes('oidc') && (
        <a href={`/auth/oidc/start?${new URLSearchParams({ next })}`} className={buttonClasses()}>
          Use single sign-on
        </a>
      )}
      {session.methods.includes('password') && (
        <Form submitLabel="Sign in" onSubmit={signIn}>
          <Field label="Name" name="name" autoComplete="username" autoCapitalize="none" required />
          <Field label="Password" name="password" type="password" autoComplete="current-password" required />
        </Form>
      )}
      {session.methods.length === 0 && (
        <p className="text-muted">
          Only API tokens are set up. The dashboard needs a user or single sign-on in the config file.
        </p>
      )}
    </>
  );
}

export function SignInPage(): ReactNode {
  return (
    <main className="flex min-h-dvh flex-col items-center justify-center gap-5 p-4">
      <Logo />
      <div className="flex w-full max-w-sm flex-col gap-4 rounded-lg border bg-surface p-6">
        <h1 className="font-semibold text-xl tracking-tight">Sign in</h1>
        <Loaded resource={useApi('/session', {})}>{(session) => <Methods session={session} />}</Loaded>
      </div>
    </main>
  );
}

import { LogOut } from 'lucide-react';
import { usePathname } from 'next/navigation';
import type { ReactNode } from 'react';
import { remove } from '../client/request';
import { formatWhole } from '../format/numbers';
import { IconButton } from '../ui/button';
import { useAttempt } from '../ui/use-attempt';
import { useAppState } from './app-state';
import { PageLink } from './links';
import { Logo } from './logo';
import { RefreshControl } from './refresh-control';
import { TeamFilter } from './team-filter';
import { ThemeSwitch } from './theme-switch';

function Navigation(): ReactNode {
  const current = usePathname();
  const overview = useAppState().overview.data;
  const pages = [
    { path: '/', label: 'Overview' },
    { path: '/alerts', label: 'Alerts', open: overview?.openAlerts },
    { path: '/losses', label: 'Losses', open: overview?.openLosses },
    { path: '/storage', label: 'Storage' },
    { path: '/coverage', label: 'Coverage' },
    { path: '/trends', label: 'Trends' },
    { path: '/review', label: 'Review' },
    { path: '/status', label: 'Status' },
  ];
  return (
    <nav
      aria-label="Pages"
      className="relative order-last flex w-full justify-between gap-1 overflow-x-auto sm:justify-start sm:gap-6 lg:order-none lg:w-auto"
    >
      {pages.map(({ path, label, open }) => (
        <PageLink
          key={path}
          path={path}
          aria-current={path === current ? 'page' : undefined}
          className="flex h-10 items-center gap-1 border-transparent border-b-2 pt-0.5 font-medium text-[0.6875rem] text-muted max-sm:tracking-tight -outline-offset-2 hover:text-ink aria-[current]:border-sea aria-[current]:text-ink sm:gap-1.5 sm:text-sm lg:h-12"
        >
          {label}
          {open !== undefined && open > 0 && (
            <span className="rounded-full bg-critical-wash px-1 text-critical text-xs sm:px-1.5">
              {formatWhole(open)}
              <span className="sr-only"> open</span>
            </span>
          )}
        </PageLink>
      ))}
    </nav>
  );
}

function Account(): ReactNode {
  const { session } = useAppState();
  const { failure, run } = useAttempt();
  if (!session?.signInRequired || !session.user) return null;

  async function signOut(): Promise<void> {
    await remove('/session', {});
    location.assign('/sign-in');
  }

  return (
    <>
      <span className="max-w-40 truncate text-muted text-xs max-xl:hidden">
        {session.user.name} ({session.user.role}
        {session.user.teams && ` for ${session.user.teams.join(', ')}`})
      </span>
      <IconButton icon={LogOut} label="Sign out" onClick={() => run(signOut)} />
      {failure && (
        <span role="alert" className="text-critical text-xs">
          Not signed out
        </span>
      )}
    </>
  );
}

export function Header(): ReactNode {
  return (
    <header className="border-b bg-surface">
      <div className="mx-auto flex max-w-400 flex-wrap items-center px-3 sm:px-6 lg:gap-x-9">
        <PageLink path="/" className="py-3">
          <Logo />
        </PageLink>
        <Navigation />
        <div className="ml-auto flex items-center gap-1">
          <TeamFilter />
          <RefreshControl />
          <ThemeSwitch />
          <Account />
        </div>
      </div>
    </header>
  );
}

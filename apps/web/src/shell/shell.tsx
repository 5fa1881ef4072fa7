'use client';

import { usePathname } from 'next/navigation';
import { type ReactNode, useEffect, useSyncExternalStore } from 'react';
import { useApi } from '../client/use-api';
import { setServerTime } from '../time/clock';
import { useZoneSetting, ZoneContext } from '../time/use-zone';
import { Loading } from '../ui/placeholder';
import { AppStateContext } from './app-state';
import { Banners } from './banners';
import { CarriedView, useCarriedView } from './carried-view';
import { Header } from './header';
import { useTeamFilter } from './team-filter';
import { useRefresh } from './use-refresh';
import { useWallMode } from './use-wall-mode';

function Frame({ children }: { children: ReactNode }): ReactNode {
  const session = useApi('/session', {}).data;
  const overview = useApi('/overview', { team: useTeamFilter() });
  const refreshMs = useRefresh(overview.data);
  const carried = useCarriedView();
  const [zone] = useZoneSetting();
  const [wallAsked] = useWallMode();
  const wall = usePathname() === '/' && wallAsked;
  const serverTime = overview.data?.now;

  useEffect(() => {
    if (serverTime) setServerTime(Date.parse(serverTime));
  }, [serverTime]);

  return (
    <AppStateContext value={{ session, overview, refreshMs }}>
      <ZoneContext value={zone}>
        <CarriedView value={carried}>
          <a
            href="#content"
            className="fixed top-2 left-2 z-50 rounded-md border bg-surface px-3 py-2 not-focus:-translate-y-16"
          >
            Skip to content
          </a>
          {!wall && <Header />}
          <Banners />
          <main
            id="content"
            className={`mx-auto flex flex-col gap-4 px-3 pt-4 pb-10 sm:px-6 ${wall ? '' : 'max-w-400'}`}
          >
            {children}
          </main>
        </CarriedView>
      </ZoneContext>
    </AppStateContext>
  );
}

const neverChanges = (): (() => void) => () => {};

/** Pages depend on the browser's clock, zone and width, so the server sends only a placeholder. */
export function Shell({ children }: { children: ReactNode }): ReactNode {
  const inBrowser = useSyncExternalStore(
    neverChanges,
    () => true,
    () => false,
  );
  return inBrowser ? <Frame>{children}</Frame> : <Loading />;
}

import { type Reach, type Team, whyOutOfReach } from '@tideline/core';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { refreshAll } from '../../client/use-api';
import { sentenceCase } from '../../format/names';
import { useAppState } from '../../shell/app-state';
import { useTeams } from '../../shell/team-filter';
import { Button } from '../../ui/button';
import { useAttempt } from '../../ui/use-attempt';

interface Limited {
  /** Whom the change touches, where that is known before its form is filled in. */
  reach?: ((teams: readonly Team[], own: readonly string[]) => Reach) | undefined;
}

/** The teams that the person may act for; undefined where they are not limited. */
export function useOwnTeams(): string[] | undefined {
  return useAppState().session?.user?.teams;
}

function useRefusal(reach: Limited['reach']): string | null {
  const teams = useTeams();
  const user = useAppState().session?.user;
  if (user?.role === 'viewer') return 'Needs the operator role';
  const refusal = user?.teams && reach && whyOutOfReach(user.teams, reach(teams, user.teams));
  return refusal ? sentenceCase(refusal) : null;
}

/** A viewer, or another team's operator, sees what could be done, and why they cannot. */
export function OperatorButton({ reach, ...props }: ComponentProps<typeof Button> & Limited): ReactNode {
  const refusal = useRefusal(reach);
  return <Button {...props} disabled={refusal !== null || props.disabled} title={refusal ?? undefined} />;
}

interface ActionButtonProps extends Limited {
  icon?: LucideIcon;
  action(): Promise<unknown>;
  children: ReactNode;
}

/** A change that needs no form. */
export function ActionButton({ icon, action, reach, children }: ActionButtonProps): ReactNode {
  const { busy, failure, run } = useAttempt();
  return (
    <span className="inline-flex flex-col items-end gap-1">
      <OperatorButton
        reach={reach}
        icon={icon}
        disabled={busy}
        onClick={() => run(() => action().then(refreshAll))}
      >
        {children}
      </OperatorButton>
      {failure && (
        <span role="alert" className="whitespace-normal text-critical text-xs">
          {failure}
        </span>
      )}
    </span>
  );
}

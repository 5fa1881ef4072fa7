import type { ReactNode } from 'react';
import { DecisionHost } from '../../features/decisions/decision-dialog';
import { Shell } from '../../shell/shell';

export default function DashboardLayout({ children }: { children: ReactNode }): ReactNode {
  return (
    <Shell>
      <DecisionHost>{children}</DecisionHost>
    </Shell>
  );
}

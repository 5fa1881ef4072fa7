/** `warning`: Tideline works, with something missing. `failed`: a cluster or broker cannot be watched. */
export type Outcome = 'ok' | 'warning' | 'failed';

export type Step =
  | 'settings'
  | 'name'
  | 'tcp'
  | 'tls'
  | 'sasl'
  | 'kafka'
  | 'broker'
  | 'api'
  | 'acl'
  | 'reading'
  | 'holds'
  | 'readers';

export interface Check {
  step: Step;
  outcome: Outcome;
  /** What was tried: an address, a request, an ACL. */
  subject: string;
  detail: string;
}

export interface Diagnosis {
  cluster: string;
  /** The worst of the checks. */
  outcome: Outcome;
  checks: Check[];
  /** What Tideline will not be able to show or alert on, a sentence each. */
  missing: string[];
  /** How to grant the ACLs that are missing: shell commands, or the text of a resource or policy. */
  grant: { instruction: string; lines: string[] } | null;
}

/** Collects a diagnosis as the steps go. */
export class Notes {
  readonly checks: Check[] = [];
  readonly missing = new Set<string>();
  grant: Diagnosis['grant'] = null;

  add(step: Step, outcome: Outcome, subject: string, detail: string): void {
    this.checks.push({ step, outcome, subject, detail });
  }

  conclude(cluster: string): Diagnosis {
    const worst = (['failed', 'warning'] as const).find((bad) =>
      this.checks.some(({ outcome }) => outcome === bad),
    );
    return {
      cluster,
      outcome: worst ?? 'ok',
      checks: this.checks,
      missing: [...this.missing],
      grant: this.grant,
    };
  }
}

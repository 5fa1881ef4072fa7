import { UserError } from '@tideline/core';
import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import type { z } from 'zod';
import { describeIssue, formatPath, pathOf } from './issues';

/** Checks YAML text against a schema. A fault is reported as `FILE:LINE: KEY: what is wrong`. */
export function parseYaml<T>(text: string, fileName: string, schema: z.ZodType<T>): T {
  const lineCounter = new LineCounter();
  const place = (offset: number): string => `${fileName}:${Math.max(1, lineCounter.linePos(offset).line)}`;
  const source = text.replace(/\r\n?/g, '\n');
  // Pretty errors would quote the faulty line, which may hold a secret.
  const document = parseDocument(source, {
    lineCounter,
    merge: true,
    prettyErrors: false,
    logLevel: 'error',
  });
  const syntaxError = document.errors[0] ?? document.warnings[0];
  if (syntaxError) {
    const line = source.split('\n')[lineCounter.linePos(syntaxError.pos[0]).line - 1] ?? '';
    const reason =
      pastingFault(line) ?? SYNTAX_ADVICE[syntaxError.code] ?? syntaxError.message.split(': ')[0];
    throw new UserError(`${place(syntaxError.pos[0])}: not valid YAML: ${reason}`);
  }

  const check = (): z.ZodSafeParseResult<T> =>
    schema.safeParse(plainValue(document, fileName), { error: describeIssue });
  const first = check();
  if (first.success) return first.data;
  retypeScalars(document, first.error.issues);
  const second = check();
  if (second.success) return second.data;

  const issue = chooseIssue(first.error.issues, second.error.issues);
  const path = issue ? pathOf(issue) : [];
  const key = formatPath(path) || 'the file';
  throw new UserError(`${place(locate(document, path).offset)}: ${key}: ${issue?.message}`);
}

const SYNTAX_ADVICE: Record<string, string> = {
  MULTIPLE_DOCS: 'the file holds a second document; remove the --- line',
  DUPLICATE_KEY: 'this key is given twice',
  MULTILINE_IMPLICIT_KEY: 'check the indentation, and that each key has a colon and a space after it',
  TAB_AS_INDENT: 'indent with spaces, not tabs',
  BAD_ALIAS: 'a value that starts with * or & needs quotes',
  TAG_RESOLVE_FAILED: 'a value that starts with ! needs quotes',
};

/** What a copy from a web page or a chat brings along. */
export function pastingFault(line: string): string | null {
  if (line.startsWith('```')) return 'remove the ``` line';
  return line.includes('\u00a0') ? 'the line holds a no-break space; type an ordinary one' : null;
}

function plainValue(document: Document, fileName: string): unknown {
  const value = expandAliases(document, fileName) ?? {};
  if (typeof value !== 'object' || Array.isArray(value)) return value;
  // A section whose entries are all commented out is an absent one; `x-` keys are a home for anchors.
  return Object.fromEntries(
    Object.entries(value).filter(([key, entry]) => entry !== null && !key.startsWith('x-')),
  );
}

/** The library's 100 is less than a large config needs. Uses of an anchor inside another multiply. */
const MAX_ANCHOR_USES = 10_000;

export function expandAliases(document: Document, fileName: string): unknown {
  try {
    return document.toJS({ maxAliasCount: MAX_ANCHOR_USES + 1 });
  } catch (error) {
    if (!(error instanceof Error)) throw error;
    if (error.message.startsWith('Excessive alias count')) {
      throw new UserError(`${fileName}: an anchor is used more than ${MAX_ANCHOR_USES} times`);
    }
    const reason = error.message.startsWith('Unresolved alias') ? SYNTAX_ADVICE.BAD_ALIAS : error.message;
    throw new UserError(`${fileName}: not valid YAML: ${reason}`);
  }
}

/**
 * YAML reads a password `007` as 7, and templates put quotes around numbers. Where a value was refused, try it
 * as the other kind.
 */
function retypeScalars(document: Document, issues: readonly z.core.$ZodIssue[]): void {
  for (const issue of issues.flatMap(withInnerIssues)) {
    const { node } = locate(document, issue.path);
    for (const item of isSeq(node) ? node.items : [node]) {
      if (!isScalar(item) || !item.source) continue;
      const wantsLiteral = issue.code === 'invalid_type' && ['number', 'boolean'].includes(issue.expected);
      if (wantsLiteral && /^(0|[1-9]\d*|true|false)$/.test(item.source)) item.value = JSON.parse(item.source);
      else if (item.value !== null) item.value = item.source;
    }
  }
}

/** Where a value may be text or a section, the faults inside the section are kept under one of the whole. */
function withInnerIssues(issue: z.core.$ZodIssue): z.core.$ZodIssue[] {
  const inner =
    issue.code === 'invalid_union' ? issue.errors.flat().filter(({ path }) => path.length > 0) : [];
  return [
    issue,
    ...inner.flatMap((each) => withInnerIssues({ ...each, path: [...issue.path, ...each.path] })),
  ];
}

function chooseIssue(
  asWritten: readonly z.core.$ZodIssue[],
  retyped: readonly z.core.$ZodIssue[],
): z.core.$ZodIssue | undefined {
  // A misspelt key also leaves the right one missing; the misspelling is the cause.
  const issue = retyped.find(({ code }) => code === 'unrecognized_keys') ?? retyped[0];
  if (issue?.code !== 'invalid_type') return issue;
  return asWritten.find(({ path }) => formatPath(path) === formatPath(issue.path)) ?? issue;
}

/** The node at a path, and the position of the deepest part of the path that the file has. */
function locate(document: Document, path: readonly PropertyKey[]): { node: unknown; offset: number } {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    let marker: unknown;
    if (isMap(node)) {
      const pair = node.items.find(({ key }) => isScalar(key) && String(key.value) === step);
      [marker, node] = [pair?.key, pair?.value];
    } else {
      node = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
      marker = node;
    }
    if (isNode(marker)) offset = marker.range?.[0] ?? offset;
    if (isAlias(node)) node = node.resolve(document);
  }
  return { node, offset };
}

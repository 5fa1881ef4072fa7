import { UserError } from '@tideline/core';

export interface Jaas {
  /** The login module's class without its package, which vendors shade. */
  module: string;
  options: Map<string, string>;
}

interface Token {
  kind: 'text' | '=' | ';';
  text: string;
}

const MAX_LENGTH = 64 * 1024;
const TOKEN =
  /\s+|\/\*.*?\*\/|\/\/[^\n]*|"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)'|([=;])|((?!\/\*)[^\s"'=;]+)/sy;
const FLAG = /^(required|requisite|sufficient|optional)$/i;
const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** Reads `Module required name="value" …;`. No error quotes the text, which holds a password. */
export function parseJaas(text: string): Jaas {
  const tokens = tokenize(text);
  const end = tokens.findIndex(({ kind }) => kind === ';');
  if (end >= 0 && tokens.slice(end).some(({ kind }) => kind !== ';'))
    refuse('must hold one login module, ending at its ";"');
  const [module, flag, ...rest] = end < 0 ? tokens : tokens.slice(0, end);
  if (!module || !/^[\w.$]+$/.test(module.text) || !FLAG.test(flag?.text ?? '')) {
    refuse('must start with a login module and "required"');
  }
  const options = new Map<string, string>();
  for (let index = 0; index < rest.length; index += 3) {
    const [name, equals, value] = rest.slice(index, index + 3);
    if (name?.kind !== 'text' || equals?.kind !== '=' || value?.kind !== 'text') {
      refuse(`has an option (number ${index / 3 + 1}) that is not name="value"`);
    }
    options.set(name.text, value.text);
  }
  return { module: simpleName(module.text), options };
}

export function simpleName(className: string): string {
  return className.slice(className.lastIndexOf('.') + 1);
}

/** Refuses an option that would change the sign-in and that Tideline does not act on. */
export function allowOptions(jaas: Jaas | null, allowed: RegExp): void {
  const unknown = [...(jaas?.options.keys() ?? [])].find((name) => !allowed.test(name));
  if (unknown !== undefined) refuse(`has the option ${unknown}, which is not supported`);
}

function tokenize(text: string): Token[] {
  if (text.length > MAX_LENGTH) refuse(`is longer than ${MAX_LENGTH} characters`);
  const tokens: Token[] = [];
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < text.length; ) {
    const match = TOKEN.exec(text);
    if (!match) refuse('has a quote or comment that is not closed');
    const [, doubleQuoted, singleQuoted, mark, word] = match;
    const quoted = doubleQuoted ?? singleQuoted;
    if (quoted !== undefined) tokens.push({ kind: 'text', text: resolveEscapes(quoted) });
    else if (mark === '=' || mark === ';') tokens.push({ kind: mark, text: mark });
    else if (word !== undefined && /^[“”„‘’]/.test(word)) refuse('has curly quotes; type straight ones');
    else if (word !== undefined) tokens.push({ kind: 'text', text: word });
  }
  return tokens;
}

/** As `java.io.StreamTokenizer` does, which Kafka reads this setting with. */
function resolveEscapes(quoted: string): string {
  return quoted.replace(/\\(?:([0-3][0-7]{0,2}|[4-7][0-7]?)|(.))/gs, (_, octal?: string, character = '') =>
    octal ? String.fromCharCode(Number.parseInt(octal, 8)) : (ESCAPES[character] ?? character),
  );
}

function refuse(reason: string): never {
  throw new UserError(`sasl.jaas.config ${reason}`);
}

/** Shows control characters as escapes, so that a group's name cannot move the cursor or fake a line. */
export function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}\p{Surrogate}\u2028\u2029]/gu, (character) => {
    if (character === '\n') return '\\n';
    return `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  });
}

const LONGEST_NAME = 100;

/** The names of groups and clients have no limit of their own, and one must not push the deadline out of a title. */
export function shortName(name: string): string {
  const characters = Array.from(printable(name));
  return characters.length > LONGEST_NAME
    ? `${characters.slice(0, LONGEST_NAME - 1).join('')}…`
    : characters.join('');
}

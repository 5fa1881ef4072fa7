/**
 * Makes a function from its source, in which `step0`, `step1` and so on stand for the steps. One loop over the fields
 * of every kind of struct would be several times slower, as V8 could not specialise it for any. The source comes from
 * our own descriptions of messages, and holds nothing that a broker or a user gave.
 */
export function compile<Step>(steps: readonly Step[], source: string): Step {
  const names = steps.map((_, index) => `step${index}`);
  return new Function(...names, `return ${source};`)(...steps);
}

/**
 * Collects the source of small functions, and compiles them together. Closures would share what V8 learns about them
 * among all messages, and take three times as long. Only our own descriptions of messages go into the source, never
 * anything from a broker or a user.
 */
export class GeneratedFunctions {
  private readonly sources: string[] = [];
  private readonly constants: unknown[] = [];

  /** Gives the function's name. */
  define(parameters: string, statements: readonly string[]): string {
    const name = `generated${this.sources.length}`;
    this.sources.push(`function ${name}(${parameters}) {\n${statements.join('\n')}\n}`);
    return name;
  }

  /** Gives an expression for the value. */
  constant(value: unknown): string {
    return `constants[${this.constants.push(value) - 1}]`;
  }

  compile<Compiled>(name: string): Compiled {
    return new Function('constants', `'use strict';\n${this.sources.join('\n')}\nreturn ${name};`)(
      this.constants,
    );
  }
}

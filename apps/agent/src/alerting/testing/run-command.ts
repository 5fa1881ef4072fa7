import { vi } from 'vitest';
import { buildProgram } from '../../cli/program';

/** Runs `tideline` in this process, and gives what it printed. A failure is thrown. */
export async function runCommand(...words: string[]): Promise<string> {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await buildProgram().parseAsync(words, { from: 'user' });
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, onTestFinished, type TestContext } from 'vitest';

/** Vitest cleans up in reverse order, so whatever is opened in the folder later is closed before it goes. */
function folderRemovedBy(hook: (remove: () => void) => void): string {
  const folder = mkdtempSync(join(tmpdir(), 'tideline-test-'));
  hook(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

/** Lasts as long as the test. A concurrent test must pass its context. */
export function temporaryFolder(test?: Pick<TestContext, 'onTestFinished'>): string {
  return folderRemovedBy(test?.onTestFinished ?? onTestFinished);
}

/** Lasts as long as the test file, at whose top it is called. */
export function temporaryFolderForFile(): string {
  return folderRemovedBy(afterAll);
}

import type { Database } from '../database/database';
import { fromStoredText, toStoredText } from '../database/text';
import { readPageToken, toPage } from '../read/page-token';
import type { Page, PageRequest } from '../types/common';

export interface Session {
  tokenHash: string;
  name: string;
  role: string;
  teams?: string[] | undefined;
  method: string;
  seal: string;
  expiresAt: number;
}

export interface Change {
  at: number;
  author: string;
  address: string;
  operation: string;
  subject: string;
}

/** Kept in the database, so that any web server can answer any request. */
export class AccessStore {
  constructor(private readonly db: Database) {}

  async addSession(session: Session, now: number): Promise<void> {
    await this.db.prisma.session.deleteMany({ where: { expiresAt: { lte: now } } });
    await this.db.prisma.session.create({
      data: { ...session, name: toStoredText(session.name), teams: session.teams?.join() },
    });
  }

  async session(tokenHash: string, now: number): Promise<Session | null> {
    const row = await this.db.prisma.session.findFirst({ where: { tokenHash, expiresAt: { gt: now } } });
    return (
      row && {
        ...row,
        name: fromStoredText(row.name),
        teams: row.teams?.split(','),
        expiresAt: Number(row.expiresAt),
      }
    );
  }

  async removeSession(tokenHash: string): Promise<void> {
    await this.db.prisma.session.deleteMany({ where: { tokenHash } });
  }

  /** Counts in one statement, so that attempts made together cannot slip under a limit. */
  async countAttempt(
    key: string,
    now: number,
    windowMs: number,
  ): Promise<{ attempts: number; windowEndsAt: number }> {
    await this.db.prisma.signInAttempts.deleteMany({ where: { windowEndsAt: { lte: now } } });
    const { attempts, windowEndsAt } = await this.db.prisma.signInAttempts.upsert({
      where: { key },
      create: { key, attempts: 1, windowEndsAt: now + windowMs },
      update: { attempts: { increment: 1 } },
    });
    return { attempts, windowEndsAt: Number(windowEndsAt) };
  }

  async takeBackAttempt(keys: string[]): Promise<void> {
    await this.db.prisma.signInAttempts.updateMany({
      where: { key: { in: keys }, attempts: { gt: 0 } },
      data: { attempts: { decrement: 1 } },
    });
  }

  async recordChange(change: Change): Promise<void> {
    await this.db.prisma.change.create({ data: { ...change, author: toStoredText(change.author) } });
  }

  /** Newest first. */
  async changes({ limit, cursor: token }: PageRequest): Promise<Page<Change>> {
    const where = { id: { lt: readPageToken(token)?.at } };
    const rows = await this.db.prisma.change.findMany({ where, orderBy: { id: 'desc' }, take: limit + 1 });
    return toPage(rows, limit, 'id', ({ id, at, author, ...change }) => ({
      ...change,
      at: Number(at),
      author: fromStoredText(author),
    }));
  }
}

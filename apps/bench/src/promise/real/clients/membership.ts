import { SECOND } from '@tideline/core';
import {
  array,
  type BrokerConnection,
  bytes,
  ConsumerAssignment,
  codecFor,
  ErrorCode,
  int16,
  string,
  struct,
  unused,
} from '@tideline/kafka/wire';
import { shrunk } from '../shrink';
import { Heartbeat, JoinGroup, LeaveGroup, SyncGroup } from './requests';

const SESSION_MS = shrunk(45 * SECOND);
const HEARTBEAT_MS = SESSION_MS / 4;
const UNKNOWN_MEMBER_ID = 25;
const FORMAT = { version: 0, flexible: false };
const Subscription = struct({ version: unused(int16), topics: array(string), userData: unused(bytes) });
/** A commit from outside the group, which the broker takes only while that is empty. */
const OUTSIDER = { generation: -1, memberId: '' };

type Assignment = readonly { topic: string; partitions: readonly number[] }[];

/** The only member of a classic group. */
export class Membership {
  identity = OUTSIDER;
  /** A join waits for the session of a crashed member to end, and the world must not wait with it. */
  joining: Promise<void> | null = null;
  private assigned: Buffer | null = null;
  private heardAt = 0;

  constructor(
    private readonly group: string,
    private readonly connection: BrokerConnection,
  ) {}

  get isJoined(): boolean {
    return this.assigned !== null;
  }

  /** Sends a heartbeat if one is due, and begins to join if it is no member or its partitions have changed. */
  async keep(topics: Assignment): Promise<void> {
    if (this.joining) return;
    const assignment = withUserData(codecFor(ConsumerAssignment, FORMAT).encode({ topics }));
    if (this.assigned?.equals(assignment) && (await this.heartbeat())) return;
    this.assigned = null;
    // A broken connection fails the next heartbeat or fetch as well, and is reported there.
    this.joining = this.join(topics, assignment)
      .catch(() => {})
      .finally(() => {
        this.joining = null;
      });
  }

  async leave(): Promise<void> {
    await this.joining;
    const { memberId } = this.identity;
    if (memberId !== '') await this.connection.send(LeaveGroup, { group: this.group, memberId });
    await this.fallSilent();
  }

  /** The broker goes on listing the member until its session ends. */
  async fallSilent(): Promise<void> {
    await this.joining;
    this.identity = OUTSIDER;
    this.assigned = null;
  }

  private async heartbeat(): Promise<boolean> {
    if (Date.now() - this.heardAt < HEARTBEAT_MS) return true;
    this.heardAt = Date.now();
    const { errorCode } = await this.connection.send(Heartbeat, { group: this.group, ...this.identity });
    return errorCode === ErrorCode.NONE;
  }

  private async join(topics: Assignment, assignment: Buffer): Promise<void> {
    const { group, connection } = this;
    const metadata = codecFor(Subscription, FORMAT).encode({ topics: topics.map(({ topic }) => topic) });
    const { errorCode, generation, memberId } = await connection.send(JoinGroup, {
      group,
      sessionMs: SESSION_MS,
      rebalanceMs: SESSION_MS,
      memberId: this.identity.memberId,
      protocols: [{ name: 'range', metadata }],
    });
    if (errorCode === UNKNOWN_MEMBER_ID) this.identity = OUTSIDER;
    if (errorCode !== ErrorCode.NONE) return;
    this.identity = { generation, memberId };
    const assignments = [{ memberId, assignment }];
    const synced = await connection.send(SyncGroup, { group, ...this.identity, assignments });
    if (synced.errorCode === ErrorCode.NONE) this.assigned = assignment;
  }
}

/** Tideline's description of an assignment stops before this last field, which here is empty. */
function withUserData(assignment: Buffer): Buffer {
  return Buffer.concat([assignment, Buffer.alloc(4)]);
}

import type { ChannelName, ReceiverMode, WorldPlan } from './plan';
import type { Received } from './trace';

const STALLED_MESSAGES = 5;

/** The config's sections for a world's receivers. */
export function channelsOf(plan: WorldPlan, urlOf: (channel: ChannelName) => string): object {
  const chat = { name: 'chat', type: 'webhook', url: urlOf('chat') };
  const pager = { name: 'pager', type: 'pagerduty', url: urlOf('pager'), routingKey: 'k'.repeat(32) };
  if (plan.channels === 'chat-only') return { channels: [chat] };
  const routes =
    plan.channels === 'unrouted' ? [{ channels: 'chat, pager', match: { group: 'nobody' } }] : [];
  return { channels: [chat, pager], routes };
}

/** A world's chat and pager, apart from how requests reach them. */
export class Receivers {
  readonly received: Received[] = [];
  private readonly modes = new Map<ChannelName, ReceiverMode>();
  private readonly stalled = new Set<string>();
  private readonly everStalled = new Set<string>();

  setMode(channel: ChannelName, mode: ReceiverMode): void {
    this.modes.set(channel, mode);
    this.stalled.clear();
  }

  /** The HTTP status; null leaves the request hanging. */
  answer(request: Omit<Received, 'wasStalled'>): number | null {
    const mode = this.modes.get(request.channel);
    if (mode === 'hangs' || (mode === 'stalls' && this.stalls(request.body))) return null;
    if (mode === 'refuses') return 404;
    this.received.push({ ...request, wasStalled: this.everStalled.has(request.body) });
    return 200;
  }

  private stalls(body: string): boolean {
    if (this.stalled.size < STALLED_MESSAGES) {
      this.stalled.add(body);
      this.everStalled.add(body);
    }
    return this.stalled.has(body);
  }
}

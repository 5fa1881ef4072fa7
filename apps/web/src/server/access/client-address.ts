import { nearestClient, PEER_ADDRESS_HEADER } from '@tideline/config';

export function clientAddress({ headers }: Request, trustedProxies: readonly string[]): string {
  return nearestClient(headers.get(PEER_ADDRESS_HEADER), headers.get('x-forwarded-for'), trustedProxies);
}

import type { ClientProperties } from '../../client-properties';
import { customMechanism } from '../exchange';
import type { Jaas } from '../jaas';
import type { Login } from '../login';
import { loadKerberosIdentity } from './identity';
import { findKerberos, TicketHolder } from './ticket-holder';

export async function kerberosLogin(properties: ClientProperties, jaas: Jaas | null): Promise<Login> {
  const identity = await loadKerberosIdentity(properties, jaas);
  findKerberos();
  return {
    sasl: customMechanism('gssapi', (exchange, host) => TicketHolder.of(identity).signIn(host, exchange)),
    mechanism: 'GSSAPI',
    // By default a broker knows `name/host@REALM` as `name`.
    principal: async () => identity.principal?.split(/[/@]/)[0] ?? null,
  };
}

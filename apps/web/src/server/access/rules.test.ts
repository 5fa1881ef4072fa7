import { type OidcSettings, PEER_ADDRESS_HEADER } from '@tideline/config';
import { describe, expect, it } from 'vitest';
import { clientAddress } from './client-address';
import { principalOf } from './oidc-role';

function requestFrom(peer: string, forwarded: string): Request {
  return new Request('http://localhost', {
    headers: { [PEER_ADDRESS_HEADER]: peer, 'x-forwarded-for': forwarded },
  });
}

describe("the client's address", () => {
  it.each([
    ['a stranger cannot name another', '192.0.2.9', '192.0.2.1', '192.0.2.9'],
    ['a trusted proxy can', '10.0.0.1', '192.0.2.1', '192.0.2.1'],
    ['only for its own client', '10.0.0.1', '192.0.2.77, 192.0.2.1, 10.0.0.2', '192.0.2.1'],
    ['ports and IPv6 forms are dropped', '::ffff:10.0.0.1', '[2001:db8::1]:443', '2001:db8::1'],
    ['a proxy is trusted with its port too', '10.0.0.1', '192.0.2.1:50123, 10.0.0.2:443', '192.0.2.1'],
    ['nonsense is not an address', '10.0.0.1', 'nobody', '10.0.0.1'],
    ['nothing before nonsense counts', '10.0.0.1', '192.0.2.1, nobody, 10.0.0.2', '10.0.0.2'],
  ])('%s', (_, peer, forwarded, expected) => {
    expect(clientAddress(requestFrom(peer, forwarded), ['10.0.0.0/8'])).toBe(expected);
  });

  it.each([
    [[], '10.0.0.1', '10.0.0.1'],
    [['0.0.0.0/0'], '198.51.100.1', '192.0.2.1'],
    [['0.0.0.0/0'], '2001:db8::1', '2001:db8::1'],
    [['::/0'], 'fd00::1', '192.0.2.1'],
    [['::/0'], '::ffff:10.0.0.1', '192.0.2.1'],
    [['::1', '10.0.0.1'], '::1', '192.0.2.1'],
  ])('with the proxies %j, a connection from %s counts as %s', (trusted, peer, expected) => {
    expect(clientAddress(requestFrom(peer, '192.0.2.1'), trusted)).toBe(expected);
  });
});

describe("roles from a provider's claims", () => {
  const settings: OidcSettings = {
    issuer: 'https://id.example',
    clientId: 'tideline',
    scopes: [],
    groupsClaim: 'realm_access.roles',
    operators: { groups: ['on-call'], emails: [], anyone: false },
    viewers: { groups: [], emails: ['*@Example.com'], anyone: false },
  };

  it("a person has the teams of all their groups, unless one makes them everyone's operator", () => {
    const teamOperators = [
      { name: 'shop', teams: ['web'] },
      { name: 'money', teams: ['payments', 'web'] },
    ];
    const among = (...roles: string[]) =>
      principalOf({ sub: 'a', realm_access: { roles } }, { ...settings, teamOperators });
    expect(among('shop', 'money')).toEqual({ name: 'a', role: 'operator', teams: ['web', 'payments'] });
    expect(among('shop', 'on-call')).toEqual({ name: 'a', role: 'operator' });
    expect(among('other')).toBeNull();
  });

  it.each([
    [{ realm_access: { roles: ['on-call'] } }, { name: 'id-1', role: 'operator' }],
    [
      { 'realm_access.roles': 'on-call', preferred_username: 'ops' },
      { name: 'ops', role: 'operator' },
    ],
    [
      { email: 'Dev@example.com', email_verified: true },
      { name: 'dev@example.com', role: 'viewer' },
    ],
    [{ email: 'dev@example.com' }, null],
    [{ email: 'dev@example.com.other.example', email_verified: true }, null],
    [{ realm_access: { roles: 'not-on-call' } }, null],
  ])('%j', (claims, expected) => {
    expect(principalOf({ sub: 'id-1', ...claims }, settings)).toEqual(expected);
  });
});

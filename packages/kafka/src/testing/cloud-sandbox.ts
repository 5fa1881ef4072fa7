import { Socket } from 'node:net';
import { expect, onTestFinished, vi } from 'vitest';

const CLOUD_VARIABLE =
  /^(AZURE_|IDENTITY_|MSI_|IMDS_|MSAL_|REGION_NAME|GOOGLE_|GCE_|GCLOUD_|CLOUDSDK_|https?_proxy)/i;

/**
 * Clouds' libraries seek credentials in the environment, at metadata addresses and at public hosts. For the rest of
 * the test they have only `variables`, and a connection to anything but loopback is not made, and fails the test.
 */
export function confineClouds(variables: Record<string, string>): void {
  for (const name of Object.keys(process.env)) if (CLOUD_VARIABLE.test(name)) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const strays: unknown[] = [];
  const { connect } = Socket.prototype;
  Socket.prototype.connect = function connectOnLoopback(this: Socket, ...args: unknown[]): Socket {
    const { host } = args.flat()[0] as { host?: string };
    if (host === '127.0.0.1') return Reflect.apply(connect, this, args);
    strays.push(host);
    throw new Error(`${host} is not loopback`);
  };
  onTestFinished(() => {
    Socket.prototype.connect = connect;
    vi.unstubAllEnvs();
    expect(strays).toEqual([]);
  });
}

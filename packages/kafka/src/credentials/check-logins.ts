import { type ClusterSettings, parseBrokerAddress, UserError } from '@tideline/core';
import { loadConnection } from './load-connection';

/** Reads a cluster's client files and all that they name, without the network. Throws a `UserError`. */
export async function checkLogins(settings: ClusterSettings): Promise<void> {
  const { name, holds } = settings;
  const brokers = await checkLogin(`cluster ${name}`, settings);
  if (!holds) return;
  const { commandConfig, properties } = holds;
  await checkLogin(`cluster ${name}, holds`, { ...settings, brokers, commandConfig, properties });
}

async function checkLogin(place: string, settings: ClusterSettings): Promise<string[]> {
  try {
    const { brokers } = await loadConnection(settings);
    for (const broker of brokers) parseBrokerAddress(broker);
    return brokers;
  } catch (error) {
    throw error instanceof UserError ? new UserError(`${place}: ${error.message}`) : error;
  }
}

import { UserError } from '@tideline/core';
import { type ClientProperties, firstWord } from '../client-properties';
import { ENTRA_HANDLERS, entraLogin, usesAzureMetadata } from './cloud/entra';
import { GOOGLE_HANDLERS, googleLogin } from './cloud/google';
import { allowOptions, type Jaas, parseJaas, simpleName } from './jaas';
import { asksForKerberos, KERBEROS_MODULE } from './kerberos/identity';
import { kerberosLogin } from './kerberos/login';
import type { Login } from './login';
import { mskIamLogin } from './msk-iam';
import { oauthLogin } from './oauth';

/** The login modules that go with each mechanism. Kafka takes a name and password from either of the first two. */
const PASSWORD_MODULES = ['PlainLoginModule', 'ScramLoginModule'];
const MODULES = {
  PLAIN: PASSWORD_MODULES,
  'SCRAM-SHA-256': PASSWORD_MODULES,
  'SCRAM-SHA-512': PASSWORD_MODULES,
  OAUTHBEARER: ['OAuthBearerLoginModule'],
  AWS_MSK_IAM: ['IAMLoginModule'],
  GSSAPI: [KERBEROS_MODULE],
};
type Mechanism = keyof typeof MODULES;

const IAM_HANDLERS = ['IAMClientCallbackHandler', 'IAMOAuthBearerLoginCallbackHandler'];
const OAUTH_HANDLERS = [
  'OAuthBearerLoginCallbackHandler',
  'JaasClientOauthLoginCallbackHandler',
  'ClientCredentialsJwtRetriever',
  'DefaultJwtRetriever',
  'FileJwtRetriever',
];
const HANDLERS: Partial<Record<Mechanism, string[]>> = {
  OAUTHBEARER: [...IAM_HANDLERS, ...OAUTH_HANDLERS, ...GOOGLE_HANDLERS, ...ENTRA_HANDLERS],
  AWS_MSK_IAM: [...IAM_HANDLERS, ...OAUTH_HANDLERS],
};
const HANDLER_KEYS = [
  'sasl.login.callback.handler.class',
  'sasl.client.callback.handler.class',
  'sasl.oauthbearer.jwt.retriever.class',
] as const;

export async function loadLogin(properties: ClientProperties, brokers: readonly string[]): Promise<Login> {
  const jaasText = properties.get('sasl.jaas.config');
  const jaas = jaasText === undefined ? null : parseJaas(jaasText);
  const mechanism = mechanismOf(properties, jaas);
  if (jaas && !MODULES[mechanism].includes(jaas.module)) {
    throw new UserError(`sasl.jaas.config names ${jaas.module}, which is not supported with ${mechanism}`);
  }
  const handlers = checkedHandlers(properties, mechanism);
  const namesAny = (some: readonly string[]): boolean => handlers.some((handler) => some.includes(handler));
  if (mechanism === 'GSSAPI') return kerberosLogin(properties, jaas);
  if (mechanism === 'AWS_MSK_IAM' || namesAny(IAM_HANDLERS)) return mskIamLogin(properties, jaas, brokers);
  if (mechanism !== 'OAUTHBEARER') return passwordLogin(mechanism, properties, jaas);
  if (namesAny(GOOGLE_HANDLERS)) return googleLogin(properties, jaas);
  if (namesAny(ENTRA_HANDLERS) || usesAzureMetadata(properties)) return entraLogin(properties, jaas, brokers);
  return oauthLogin(properties, jaas);
}

/** Kafka's default is Kerberos, but a file that has no word of it has more likely lost a line. */
function mechanismOf(properties: ClientProperties, jaas: Jaas | null): Mechanism {
  const mechanisms = Object.keys(MODULES) as Mechanism[];
  const mechanism = properties.choice('sasl.mechanism', mechanisms);
  if (mechanism) return mechanism;
  if (asksForKerberos(properties, jaas)) return 'GSSAPI';
  throw new UserError(
    `sasl.mechanism is not set, which means GSSAPI (Kerberos), and the other settings are not for that; use one of ${mechanisms.join(', ')}`,
  );
}

/** A Java class cannot be run here, so only those whose work Tideline does itself are accepted. */
function checkedHandlers(properties: ClientProperties, mechanism: Mechanism): string[] {
  const known = HANDLERS[mechanism] ?? [];
  return HANDLER_KEYS.flatMap((key) => {
    const className = properties.get(key);
    if (className === undefined) return [];
    if (known.includes(simpleName(className))) return simpleName(className);
    throw new UserError(`${key}=${firstWord(className)} is not supported with ${mechanism}`);
  });
}

function passwordLogin(mechanism: Mechanism, properties: ClientProperties, jaas: Jaas | null): Login {
  allowOptions(jaas, /^(username|password|serviceName|user_.+)$/);
  const username = properties.get('sasl.username') ?? jaas?.options.get('username');
  const password = properties.get('sasl.password') ?? jaas?.options.get('password');
  if (!username || !password) {
    const missing = username ? 'password' : 'username';
    throw new UserError(`${mechanism} needs a ${missing}, in sasl.jaas.config or as sasl.${missing}`);
  }
  const sasl = { mechanism: mechanism.toLowerCase(), username, password } as Login['sasl'];
  return { sasl, mechanism, principal: async () => username };
}

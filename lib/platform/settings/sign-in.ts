import * as z from 'zod';
import { same } from '@/lib/util/same';
import { UserError } from '@/lib/util/user-error';
import { listOf } from '@/lib/util/words';
import { isLoopbackHost } from './loopback';
import { commaList, wholeNumber } from './values';

export const googleIssuer = 'https://accounts.google.com';

const addresses = commaList(z.email('must list e-mail addresses').toLowerCase()).default([]);
const secureUrl = z
  .url({ protocol: /^https?$/, abort: true, error: 'must be a URL' })
  .refine((text) => text.startsWith('https:') || isLoopbackHost(new URL(text).hostname), 'must use https');

export const signInVariables = z.object({
  PLUMBLINE_HOST: z.string().default('127.0.0.1'),
  PLUMBLINE_AUTH: z
    .enum(['local', 'token', 'oidc', 'iap'], 'must be local, token, oidc or iap')
    .default('local'),
  PLUMBLINE_ADMINS: addresses,
  PLUMBLINE_ALLOWED_EMAILS: addresses,
  PLUMBLINE_ALLOWED_DOMAINS: commaList(
    z.string().regex(z.regexes.domain, 'must list domains, such as example.com').toLowerCase(),
  ).default([]),
  PLUMBLINE_OIDC_ISSUER: secureUrl.default(googleIssuer),
  PLUMBLINE_OIDC_CLIENT_ID: z.string().optional(),
  PLUMBLINE_OIDC_CLIENT_SECRET: z.string().optional(),
  PLUMBLINE_IAP_AUDIENCE: z.string().startsWith('/projects/', 'must begin with /projects/NUMBER/').optional(),
  PLUMBLINE_IAP_KEYS_URL: secureUrl.default('https://www.gstatic.com/iap/verify/public_key-jwk'),
  PLUMBLINE_PROXY_HOPS: wholeNumber(0, 5).default(0),
});

const defaults = signInVariables.parse({});

export interface OidcSettings {
  mode: 'oidc';
  issuer: string;
  clientId: string;
  clientSecret: string;
}

export interface IapSettings {
  mode: 'iap';
  audience: string;
  keysUrl: string;
}

type Method = { mode: 'local' } | { mode: 'token' } | OidcSettings | IapSettings;

export type SignInSettings = Method & {
  admins: string[];
  allowedEmails: string[];
  allowedDomains: string[];
  proxyHops: number;
};

type Variables = z.output<typeof signInVariables> & { PLUMBLINE_PUBLIC_URL?: string };

function methodOf(env: Variables): Method {
  const mode = env.PLUMBLINE_AUTH;
  const isLoopback = isLoopbackHost(env.PLUMBLINE_HOST);
  function needed(name: keyof Variables): string {
    if (!env[name]) throw new UserError(`${name} must be set, because PLUMBLINE_AUTH is ${mode}.`);
    return String(env[name]);
  }

  if (mode === 'local' && !isLoopback)
    throw new UserError(
      'PLUMBLINE_HOST must be a loopback address, because PLUMBLINE_AUTH=local has no sign-in.',
    );
  if (mode === 'iap')
    return { mode, audience: needed('PLUMBLINE_IAP_AUDIENCE'), keysUrl: env.PLUMBLINE_IAP_KEYS_URL };
  if (mode !== 'oidc') return { mode };

  const [clientId, clientSecret] = [
    needed('PLUMBLINE_OIDC_CLIENT_ID'),
    needed('PLUMBLINE_OIDC_CLIENT_SECRET'),
  ];
  if (!isLoopback) needed('PLUMBLINE_PUBLIC_URL');
  if (![env.PLUMBLINE_ALLOWED_DOMAINS, env.PLUMBLINE_ALLOWED_EMAILS, env.PLUMBLINE_ADMINS].flat().length)
    throw new UserError(
      'PLUMBLINE_ALLOWED_DOMAINS, PLUMBLINE_ALLOWED_EMAILS or PLUMBLINE_ADMINS must say who may sign in.',
    );
  return { mode, issuer: env.PLUMBLINE_OIDC_ISSUER, clientId, clientSecret };
}

/** They show that sign-in was meant, as when PLUMBLINE_AUTH itself is misspelt. */
export function refuseUnusedSignIn(env: Variables, hints: string[]): void {
  const unused = signInVariables
    .keyof()
    .options.filter((name) => name !== 'PLUMBLINE_HOST' && !same(env[name], defaults[name]));
  if (env.PLUMBLINE_AUTH !== 'local' || !unused.length) return;
  const fault = `PLUMBLINE_AUTH is local, which has no sign-in, though there are settings for it: ${listOf(unused, Infinity)}. Set PLUMBLINE_AUTH to token, oidc or iap, or remove them.`;
  throw new UserError([fault, ...hints].join('\n'));
}

export function signInSettings(env: Variables): SignInSettings {
  return {
    ...methodOf(env),
    admins: env.PLUMBLINE_ADMINS,
    allowedEmails: env.PLUMBLINE_ALLOWED_EMAILS,
    allowedDomains: env.PLUMBLINE_ALLOWED_DOMAINS,
    proxyHops: env.PLUMBLINE_PROXY_HOPS,
  };
}

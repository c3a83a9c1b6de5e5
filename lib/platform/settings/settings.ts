import { resolve } from 'node:path';
import envPaths from 'env-paths';
import * as z from 'zod';
import { hookPrefix } from '@/lib/api/config';
import { type LogType, logTypes } from '@/lib/core/log-types';
import { day } from '@/lib/util/time';
import { UserError } from '@/lib/util/user-error';

import { defaultQuotas, type Quotas, quotas } from './quotas';
import { type ReportingSettings, reportingSettings, reportingVariables } from './reporting';
import { refuseUnusedSignIn, type SignInSettings, signInSettings, signInVariables } from './sign-in';
import { unknownNameWarnings } from './unknown-names';
import { commaList, duration, durationOrOff, origin, projectId, scope, wholeNumber } from './values';

const quotaProject = z.string().regex(new RegExp(`^${projectId}$`), 'must be a project id or number');
// The checks look back 30 days.
const retention = z
  .string()
  .refine(
    (text) => text === 'off' || (/^\d{2,5}d$/.test(text) && parseInt(text) >= 35),
    'must be off, or 35d or more',
  )
  .transform((text) => (text === 'off' ? null : parseInt(text) * day));
const logType = z.enum(logTypes, `takes only ${logTypes.join(', ')}`);

export const variables = z.object({
  PLUMBLINE_SCOPES: commaList(scope).default([]),
  PLUMBLINE_EXCLUDE: commaList(scope).default([]),
  PLUMBLINE_SOURCE: z.enum(['api', 'assets'], 'must be api or assets').default('api'),
  PLUMBLINE_POLL_INTERVAL: durationOrOff.prefault('15m'),
  PLUMBLINE_WATCH_INTERVAL: durationOrOff.prefault('60s'),
  PLUMBLINE_LOG_VIEW: z
    .string()
    .regex(
      /^\w+\/[^/]+\/locations\/[^/]+\/buckets\/[^/]+\/views\/[^/]+$/,
      'must be projects/ID/locations/L/buckets/B/views/V',
    )
    .optional(),
  PLUMBLINE_REQUIRED_LOG_TYPES: commaList(logType)
    .refine((types) => types.length > 0, 'must name a log type')
    .default([...logTypes]),
  PLUMBLINE_LOG_PRICE: z
    .string()
    .regex(/^\d{1,4}(\.\d+)?$/, 'must be US dollars for each GiB, such as 0.50')
    .transform(Number)
    .default(0.5),
  PLUMBLINE_QUOTAS: quotas.default(defaultQuotas),
  PLUMBLINE_REQUEST_TIMEOUT: duration.prefault('30s'),
  PLUMBLINE_GOOGLE_ENDPOINT: origin.optional(),
  GOOGLE_OAUTH_ACCESS_TOKEN: z
    .string()
    .regex(/^[!-~]+$/, 'must be the token alone, with no spaces')
    .optional(),
  GOOGLE_APPLICATION_CREDENTIALS: z.string().optional(),
  GOOGLE_IMPERSONATE_SERVICE_ACCOUNT: z.email("must be a service account's address").optional(),
  GOOGLE_CLOUD_QUOTA_PROJECT: quotaProject.optional(),
  GOOGLE_BILLING_PROJECT: quotaProject.optional(),
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must begin with postgresql://')
    .optional(),
  PLUMBLINE_DATA_DIR: z.string().optional(),
  PLUMBLINE_POSTGRES_BIN: z.string().optional(),
  PLUMBLINE_RETENTION: retention.prefault('off'),
  PLUMBLINE_LOG_LEVEL: z
    .enum(['debug', 'info', 'warn', 'error'], 'must be debug, info, warn or error')
    .optional(),
  PORT: wholeNumber(0, 65535).default(3000),
  PLUMBLINE_PUBLIC_URL: origin.optional(),
  PLUMBLINE_SECRET_KEY: z
    .string()
    .min(32, 'must have at least 32 characters; openssl rand -hex 32 makes one')
    .optional(),
  ...reportingVariables.shape,
  ...signInVariables.shape,
  PLUMBLINE_NOTICE: z.string().optional(),
});

export interface GoogleSettings {
  quotas: Quotas | null;
  requestTimeout: number;
  endpoint?: string;
  accessToken?: string;
  keyFile?: string;
  impersonate?: string;
  quotaProject?: string;
}

export interface StorageSettings {
  databaseUrl?: string;
  dataDir: string;
  postgresBin?: string;
}

/** Durations are in milliseconds; null means off. */
export interface Settings extends ReportingSettings {
  scopes: string[];
  exclude: string[];
  source: 'api' | 'assets';
  retention: number | null;
  logLevel?: string;
  pollInterval: number | null;
  watchInterval: number | null;
  logView?: string;
  requiredLogTypes: LogType[];
  /** US dollars for each GiB that a log bucket takes in. */
  logPrice: number;
  google: GoogleSettings;
  storage: StorageSettings;
  port: number;
  host: string;
  signIn: SignInSettings;
  /** The origin that links in messages begin with. */
  publicUrl: string;
  secretKey?: string;
  notice?: string;
  /** Which demo this is, if any. */
  demo?: 'small' | 'large';
  /** The variables that the configuration may name, by name. */
  hookSecrets: Record<string, string>;
  /** About variables that look like settings and are none. */
  warnings: string[];
}

export type Environment = Record<string, string | undefined>;

function defaultDataDir(): string {
  // Postgres will not run as root, and no other user may enter root's home.
  return process.getuid?.() === 0 ? '/var/lib/plumbline' : envPaths('plumbline', { suffix: '' }).data;
}

export function parseSettings(environment: Environment): Settings {
  const given = Object.fromEntries(
    Object.entries(environment).flatMap(([name, value]) => (value?.trim() ? [[name, value.trim()]] : [])),
  );
  const { data: env, error } = variables.safeParse(given);
  if (error) {
    throw new UserError(error.issues.map(({ path, message }) => `${String(path[0])} ${message}.`).join('\n'));
  }
  const warnings = unknownNameWarnings(given, Object.keys(variables.shape));
  refuseUnusedSignIn(env, warnings);
  return {
    scopes: env.PLUMBLINE_SCOPES,
    exclude: env.PLUMBLINE_EXCLUDE,
    source: env.PLUMBLINE_SOURCE,
    retention: env.PLUMBLINE_RETENTION,
    logLevel: env.PLUMBLINE_LOG_LEVEL,
    pollInterval: env.PLUMBLINE_POLL_INTERVAL,
    watchInterval: env.PLUMBLINE_WATCH_INTERVAL,
    logView: env.PLUMBLINE_LOG_VIEW,
    requiredLogTypes: logTypes.filter((type) => env.PLUMBLINE_REQUIRED_LOG_TYPES.includes(type)),
    logPrice: env.PLUMBLINE_LOG_PRICE,
    google: {
      quotas: env.PLUMBLINE_QUOTAS,
      requestTimeout: env.PLUMBLINE_REQUEST_TIMEOUT,
      endpoint: env.PLUMBLINE_GOOGLE_ENDPOINT,
      accessToken: env.GOOGLE_OAUTH_ACCESS_TOKEN,
      keyFile: env.GOOGLE_APPLICATION_CREDENTIALS,
      impersonate: env.GOOGLE_IMPERSONATE_SERVICE_ACCOUNT,
      quotaProject: env.GOOGLE_CLOUD_QUOTA_PROJECT ?? env.GOOGLE_BILLING_PROJECT,
    },
    storage: {
      databaseUrl: env.DATABASE_URL,
      dataDir: resolve(env.PLUMBLINE_DATA_DIR ?? defaultDataDir()),
      postgresBin: env.PLUMBLINE_POSTGRES_BIN,
    },
    port: env.PORT,
    host: env.PLUMBLINE_HOST,
    signIn: signInSettings(env),
    publicUrl: env.PLUMBLINE_PUBLIC_URL ?? `http://127.0.0.1:${env.PORT}`,
    secretKey: env.PLUMBLINE_SECRET_KEY,
    notice: env.PLUMBLINE_NOTICE,
    hookSecrets: Object.fromEntries(Object.entries(given).filter(([name]) => name.startsWith(hookPrefix))),
    warnings,
    ...reportingSettings(env),
  };
}

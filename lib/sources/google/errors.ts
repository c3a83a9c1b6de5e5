import * as z from 'zod';
import type { Cause, Failure } from '@/lib/core/reads';
import * as wire from '@/lib/core/wire';
import { messageOf, oneLine } from '@/lib/util/words';

export class GoogleError extends Error {
  constructor(
    readonly failure: Failure,
    readonly status?: number,
    /** Milliseconds that Google asked us to wait. */
    readonly retryAfter?: number,
  ) {
    super(failure.message);
  }
}

const longestMessage = 600;

export function failureWith(cause: Cause, message: string): Failure {
  return { cause, message: oneLine(message).slice(0, longestMessage) };
}

/** Anything but a GoogleError comes from decoding a reply. */
export function failureOf(error: unknown): Failure {
  if (error instanceof GoogleError) return error.failure;
  return failureWith('bad-response', error instanceof z.ZodError ? z.prettifyError(error) : messageOf(error));
}

const envelope = z.object({
  error: wire.block({
    message: wire.text,
    errors: wire.list(z.object({ reason: wire.text })),
    details: wire.list(
      z.object({
        reason: wire.text,
        metadata: wire.block({ consumer: wire.text, permission: wire.text }),
        violations: wire.list(z.object({ type: wire.text })),
      }),
    ),
  }),
});

interface Sign {
  cause: Cause;
  /** The first is recorded as the failure's reason. */
  reasons: [string, ...string[]];
  /** Older APIs give the cause in their message alone. */
  message?: RegExp;
}

const signs: Sign[] = [
  {
    cause: 'rate-limited',
    reasons: [
      'RATE_LIMIT_EXCEEDED',
      'rateLimitExceeded',
      'userRateLimitExceeded',
      'dailyLimitExceeded',
      'quotaExceeded',
    ],
  },
  {
    cause: 'vpc-service-controls',
    reasons: ['SECURITY_POLICY_VIOLATED', 'VPC_SERVICE_CONTROLS', 'vpcServiceControls'],
    message: /vpcServiceControlsUniqueIdentifier/,
  },
  { cause: 'quota-project', reasons: ['USER_PROJECT_DENIED'], message: /permission to use project/ },
  {
    cause: 'billing-disabled',
    reasons: ['BILLING_DISABLED'],
    message:
      /requires billing to be enabled|billing (is )?disabled|billing account .* is (disabled|not found)/i,
  },
  {
    cause: 'service-restricted',
    reasons: ['RESOURCE_USAGE_RESTRICTION_VIOLATED'],
    message: /gcp\.restrictServiceUsage/,
  },
  {
    cause: 'suspended',
    reasons: ['CONSUMER_SUSPENDED', 'GCP_SUSPENDED'],
    message: /(has been|is) suspended/,
  },
  { cause: 'quota-project', reasons: ['NO_QUOTA_PROJECT'], message: /requires a quota project/ },
  {
    cause: 'quota-project',
    reasons: ['SERVICE_DISABLED', 'accessNotConfigured'],
    message: /has not been used in project .* or it is disabled/,
  },
  { cause: 'quota-project', reasons: ['CONSUMER_INVALID'] },
  { cause: 'unauthenticated', reasons: ['ACCESS_TOKEN_SCOPE_INSUFFICIENT'] },
  { cause: 'not-found', reasons: ['RESOURCES_NOT_FOUND'] },
];

function causeOfStatus(status: number): Cause {
  if (status === 408 || status >= 500) return 'unavailable';
  const causes: Record<number, Cause> = {
    401: 'unauthenticated',
    403: 'permission-denied',
    404: 'not-found',
    429: 'rate-limited',
  };
  return causes[status] ?? 'bad-response';
}

/**
 * The cause of an error reply, taking any project that it names to be the quota project.
 * Whether that is really the project being read is for the caller to say, through `attribute`.
 */
export function classify(status: number, body: unknown): Failure {
  const { message, errors, details } = envelope.safeParse(body).data?.error ?? {
    message: '',
    errors: [],
    details: [],
  };
  const reasons = [
    ...[...details, ...errors].map(({ reason }) => reason),
    ...details.flatMap(({ violations }) => violations.map(({ type }) => type)),
  ];
  const sign = signs.find(
    (candidate) =>
      candidate.reasons.some((reason) => reasons.includes(reason)) || candidate.message?.test(message),
  );
  const metadata = (key: 'consumer' | 'permission'): string | undefined =>
    details.map((detail) => detail.metadata[key]).find(Boolean);
  const consumer =
    metadata('consumer')?.replace(/^projects?[/:]/, '') ??
    /(?:(?:in|on|use|for) project #?|Consumer 'projects?[/:])([a-z0-9][\w.:-]*\w)/.exec(message)?.[1];
  const cause = sign?.cause === 'suspended' && consumer ? 'quota-project' : sign?.cause;
  return {
    ...failureWith(cause ?? causeOfStatus(status), message || `HTTP ${status}`),
    reason: sign?.reasons[0],
    consumer,
    permission: metadata('permission') ?? /'([a-z]+\.(?!googleapis)\w+\.\w+)'/.exec(message)?.[1],
  };
}

/** The reply, or undefined where one of these statuses says that there is no such thing. */
export async function unlessAbsent<Reply>(
  call: Promise<Reply>,
  statuses = [404],
): Promise<Reply | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof GoogleError && statuses.includes(error.status ?? 0)) return undefined;
    throw error;
  }
}

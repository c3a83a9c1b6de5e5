import type { Failure, StoredRead } from '@/lib/core/reads';

/**
 * An API that only these reads use, and that was never on, is one more thing to allow. Once the read has worked, an API
 * that is off is the quota project's fault, like any other.
 */
export function unlessApiOff(failure: Failure | undefined, last?: StoredRead): Failure | undefined {
  const wasNeverOn = failure?.reason === 'SERVICE_DISABLED' && !last?.lastOkAt;
  return wasNeverOn ? { ...failure, cause: 'permission-denied' } : failure;
}

import type { ReactNode } from 'react';
import type { Status } from '@/components/data/use-status';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { Time } from '@/components/ui/time';

export function StatusNotices({
  status: { notice, warnings, lastPoll, lastDoneAt, lastReadAt, overdue, scopes },
}: {
  status: Status;
}): ReactNode {
  const isImport = lastPoll?.trigger === 'import' && !scopes.length;
  const readNothing = lastPoll?.state === 'done' && lastPoll.error !== null;
  return (
    <>
      {notice && <Notice tone="accent">{notice}</Notice>}
      {warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {lastPoll?.state === 'failed' && scopes.length > 0 && (
        <Notice tone="bad">The last poll failed. {lastPoll.error}</Notice>
      )}
      {readNothing && (
        <Notice tone="bad">
          The last poll could read nothing.{' '}
          {lastReadAt ? (
            <>
              Everything here dates from <Time at={lastReadAt} />.
            </>
          ) : (
            'An empty list here does not mean that all is well.'
          )}{' '}
          <Link href="/access">See why</Link>
        </Notice>
      )}
      {isImport && lastDoneAt && (
        <Notice tone="accent">
          This shows files that were imported at <Time at={lastDoneAt} />. What they lack is unknown.
        </Notice>
      )}
      {overdue && isImport && lastReadAt && lastDoneAt && lastReadAt < lastDoneAt && (
        <Notice tone="warn">
          Some of this dates from <Time at={lastReadAt} />, because later imports left it out.
        </Notice>
      )}
      {overdue && !isImport && !readNothing && lastReadAt && (
        <Notice tone="warn">
          Everything here is stale: no poll has read anything since <Time at={lastReadAt} />. Check that a
          worker is running, and run <code>plumbline doctor</code>.
        </Notice>
      )}
      {!lastDoneAt && scopes.length > 0 && (
        <Notice tone="warn">
          No poll has completed yet, so an empty list here does not mean that all is well.
        </Notice>
      )}
    </>
  );
}

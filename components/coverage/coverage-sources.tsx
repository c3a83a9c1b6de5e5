import { Link } from '@/components/ui/link';
import type { ReactNode } from 'react';
import { historyLink } from '@/components/data/links';
import { ReadTimes } from '@/components/reads/read-times';
import { Badge } from '@/components/ui/badge';
import type { ProjectCoverageData } from './cell-view';

export function CoverageSources({
  coverage: { policies, auditableSource },
}: {
  coverage: ProjectCoverageData;
}): ReactNode {
  return (
    <div className="space-y-2">
      {policies.map(({ name, displayName, fresh, lastOkAt, confirmedUntil }) => (
        <p key={name} className="flex flex-wrap items-center justify-between gap-x-3">
          <Link className="link wrap-anywhere" href={historyLink('iam-policy', name)}>
            IAM policy of {name} {displayName && !name.endsWith(displayName) && `(${displayName})`}
          </Link>
          <span className="text-soft flex items-center gap-2 text-xs">
            <Badge tone={fresh ? 'good' : 'unknown'}>{fresh ? 'read' : 'not read'}</Badge>
            {lastOkAt && <ReadTimes readAt={lastOkAt} confirmedUntil={confirmedUntil} />}
          </span>
        </p>
      ))}
      <p className="text-soft">
        {auditableSource === 'google'
          ? 'Which services can be audited comes from Google.'
          : "Google could not be asked which services can be audited, so Plumbline's bundled fallback list was used."}
      </p>
    </div>
  );
}

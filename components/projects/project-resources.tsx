import { Link } from '@/components/ui/link';
import type { ReactNode } from 'react';
import { ReadBadge } from '@/components/reads/read-badge';
import { historyLink, resourceLink } from '@/components/data/links';
import { useAsOf } from '@/components/history/as-of';
import { usePages } from '@/components/data/use-pages';
import { Card } from '@/components/ui/card';
import { Loaded, LoadMore } from '@/components/ui/states';
import { listResources } from '@/lib/api/endpoints';
import type { Project, Read } from '@/lib/api/projects';
import { useCatalog } from '@/components/data/catalog';
import { lastSegment } from '@/lib/core/names';
import { capitalize } from '@/lib/util/words';
import { outlineOf } from './resource-outline';

const whenEmpty = { ok: 'None.', off: 'Not asked for, since the API is off.', unreadable: 'Unknown.' };

function KindCard({
  project,
  kind,
  label,
  read,
}: {
  project: string;
  kind: string;
  label: string;
  read: Read;
}): ReactNode {
  const at = useAsOf();
  const resources = usePages(listResources, { project, kind, at });
  return (
    <Card title={capitalize(label)} aside={!at && <ReadBadge read={read} />}>
      <Loaded query={resources}>
        {({ items }) => (
          <ul className="divide-y *:px-4 *:py-2">
            {!items.length && (
              <li className="text-soft">{at ? 'None was known then.' : whenEmpty[read.state]}</li>
            )}
            {items.length > 0 && !at && read.state === 'off' && (
              <li className="text-warn">As last seen before the API was turned off.</li>
            )}
            {items.map(({ resource, body }) => (
              <li key={resource} className="flex flex-wrap justify-between gap-x-4 wrap-anywhere">
                <Link className="link" href={at ? historyLink(kind, resource) : resourceLink(kind, resource)}>
                  {lastSegment(resource)}
                </Link>
                <span className="text-soft">{outlineOf(kind, body)}</span>
              </li>
            ))}
          </ul>
        )}
      </Loaded>
      <LoadMore query={resources} />
    </Card>
  );
}

export function ProjectResources({ project: { id, reads } }: { project: Project }): ReactNode {
  return useCatalog().kinds.map(
    ({ name, label, onProjectPage }) =>
      onProjectPage &&
      reads[name] && <KindCard key={name} project={id} kind={name} label={label} read={reads[name]} />,
  );
}

import type { ReactNode } from 'react';
import { historyLink } from '@/components/data/links';
import { useEndpoint } from '@/components/data/use-endpoint';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import { Loaded } from '@/components/ui/states';
import { getDependencies } from '@/lib/areas/project/api';
import { pathInProject, projectOf } from '@/lib/core/names';

interface Row {
  resource: string;
  kind: string | null;
  name: string;
  note: string;
}

function Rows({ rows, empty }: { rows: Row[]; empty: string }): ReactNode {
  if (!rows.length) return <p className="p-4 text-soft">{empty}</p>;
  return (
    <ul className="max-h-80 space-y-1.5 overflow-y-auto p-4">
      {rows.map(({ resource, kind, name, note }) => (
        <li
          key={`${resource} ${kind} ${note}`}
          className="flex flex-wrap justify-between gap-x-4 wrap-anywhere"
        >
          {kind ? (
            <Link className="link" href={historyLink(kind, resource)}>
              {name}
            </Link>
          ) : (
            <span>{name}</span>
          )}
          <span className="text-soft">{note}</span>
        </li>
      ))}
    </ul>
  );
}

export function Dependencies({ resource }: { resource: string }): ReactNode {
  const home = projectOf(resource);
  return (
    <Loaded query={useEndpoint(getDependencies, { resource })}>
      {({ needs, neededBy, neededByCount }) => (
        <div className="grid gap-4 lg:grid-cols-2">
          <Card title="Needs">
            <Rows
              empty="Plumbline knows of nothing that this needs."
              rows={needs.map((need) => ({
                ...need,
                name: projectOf(need.resource) === home ? pathInProject(need.resource) : need.resource,
                note: `this ${need.how}`,
              }))}
            />
          </Card>
          <Card
            title="Needed by"
            aside={
              neededByCount > neededBy.length && (
                <span className="text-soft">
                  The first {neededBy.length} of {neededByCount}
                </span>
              )
            }
          >
            <Rows
              empty="Nothing that Plumbline has read names this."
              rows={neededBy.map(({ label, project, ...dependent }) => ({
                ...dependent,
                name: project && project !== home ? `${label} (${project})` : label,
                note: dependent.how,
              }))}
            />
          </Card>
        </div>
      )}
    </Loaded>
  );
}

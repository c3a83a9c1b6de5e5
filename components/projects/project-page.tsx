'use client';

import { Link } from '@/components/ui/link';
import { parseAsStringLiteral, useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { ChangeFeed } from '@/components/changes/change-feed';
import { ProjectCoverage } from '@/components/coverage/project-coverage';
import { useEndpoint } from '@/components/data/use-endpoint';
import { FindingGroups } from '@/components/findings/finding-groups';
import { ClusterTable } from '@/components/firewalls/cluster-table';
import { PolicyTable } from '@/components/firewalls/policy-table';
import { RuleTable } from '@/components/firewalls/rule-table';
import { SharedRules } from '@/components/firewalls/shared-rules';
import { AsOfControl, AsOfNotice, PresentNotice, useAsOf } from '@/components/history/as-of';
import { ProjectRoutes } from '@/components/logs/project-routes';
import { RuleTables } from '@/components/rules/rule-tables';
import { Badge } from '@/components/ui/badge';
import { Choice } from '@/components/ui/filters';
import { Notice } from '@/components/ui/notice';
import { PageHeader } from '@/components/ui/page-header';
import { Loaded } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { getProject } from '@/lib/api/endpoints';
import type { Project } from '@/lib/api/projects';
import { useCatalog } from '@/components/data/catalog';
import { listOf } from '@/lib/util/words';
import { ProjectPolicies } from './project-policies';
import { ProjectResources } from './project-resources';
import { folderPath, ProjectState } from './project-state';

const tabParameter = parseAsStringLiteral([
  'coverage',
  'routes',
  'findings',
  'changes',
  'firewalls',
  'policies',
  'resources',
  'rules',
]).withDefault('coverage');

function Timeline({ project: { id, reads } }: { project: Project }): ReactNode {
  const readTo = reads['audit-log']?.readTo;
  return (
    <>
      <p className="text-soft">
        With the changes of its ancestors and its Shared VPC host.{' '}
        {readTo ? (
          <>
            Its log is read up to <Time at={readTo} />.
          </>
        ) : (
          'Its log has not been read.'
        )}{' '}
        <Link className="link underline" href={`/iam?${new URLSearchParams({ project: id })}`}>
          See every policy write
        </Link>
      </p>
      <ChangeFeed filters={{ project: id, inherited: 'true' }} />
    </>
  );
}

/** What could not be read of a project, or of what it inherits. */
function UnreadParts({
  project: { reads, unreadAncestors },
  isPast,
}: {
  project: Project;
  isPast: boolean;
}): ReactNode {
  const { kinds } = useCatalog();
  const labelsOf = (isChosen: (kind: string) => unknown): string[] =>
    kinds.flatMap(({ name, label }) => (isChosen(name) ? label : []));
  const lacking = labelsOf((kind) => reads[kind]?.notInFiles);
  const unread = labelsOf((kind) => reads[kind]?.cause && !reads[kind].notInFiles);
  const poll = isPast ? 'The last poll before that time' : 'The last poll';
  const why = !isPast && <Link href="/access">See why</Link>;
  return (
    <>
      {lacking.length > 0 && (
        <Notice tone="warn">
          Not in the files that were imported, and so unknown: {listOf(lacking, Infinity)}.
        </Notice>
      )}
      {unread.length > 0 && (
        <Notice tone="warn">
          {poll} could not read all of this project&apos;s {listOf(unread)}. What is shown may be stale or
          incomplete. {why}
        </Notice>
      )}
      {unreadAncestors.map(({ name, displayName, kinds: failed }) => (
        <Notice key={name} tone="warn">
          {poll} could not read the {listOf(labelsOf((kind) => failed.includes(kind)))} of {displayName}, so
          what this project inherits from there cannot be judged. {why}
        </Notice>
      ))}
    </>
  );
}

function ProjectView({ present }: { present: Project }): ReactNode {
  const [tab, setTab] = useQueryState('tab', tabParameter);
  const at = useAsOf();
  const hasPast = tab !== 'changes' && tab !== 'firewalls';
  const isPast = hasPast && at !== null;
  // Apart from the page's own query, so that the As of field stays while the past loads or is refused.
  const past = useEndpoint(getProject, { project: present.number ?? present.id, at }, isPast).data;
  const known = isPast ? past : present;
  const project = known ?? present;
  const { id, number, displayName, labels, openFindings } = project;
  const tabs = {
    coverage: 'Audit coverage',
    routes: 'Log routes',
    findings: at ? 'Findings' : `Findings (${openFindings})`,
    changes: 'Timeline',
    firewalls: 'Firewalls',
    policies: 'Organization policies',
    resources: 'Resources',
    rules: 'Rules',
  };
  return (
    <>
      <PageHeader title={id} aside={known && <ProjectState project={known} isPast={isPast} />}>
        <span className="flex flex-wrap items-center gap-x-3 gap-y-1">
          {[displayName !== id && displayName, number, folderPath(project)].filter(Boolean).join(' · ')}
          {Object.entries(labels).map(([key, value]) => (
            <Badge key={key} tone="plain">
              {key}={value}
            </Badge>
          ))}
        </span>
      </PageHeader>
      {known && <UnreadParts project={known} isPast={isPast} />}
      <div className="flex flex-wrap items-center justify-between gap-2">
        <Choice label="Section" options={tabs} value={tab} onChange={setTab} />
        {hasPast && <AsOfControl />}
      </div>
      {hasPast ? <AsOfNotice /> : <PresentNotice />}
      {tab === 'coverage' && <ProjectCoverage project={id} />}
      {tab === 'routes' && <ProjectRoutes project={id} />}
      {tab === 'findings' && <FindingGroups filters={{ project: id, at }} />}
      {tab === 'changes' && <Timeline project={project} />}
      {tab === 'firewalls' && <RuleTable filters={{ project: id }} />}
      {tab === 'firewalls' && <SharedRules project={id} />}
      {tab === 'firewalls' && <PolicyTable project={id} />}
      {tab === 'firewalls' && <ClusterTable project={id} />}
      {tab === 'policies' && <ProjectPolicies project={id} />}
      {tab === 'resources' && <ProjectResources project={project} />}
      {tab === 'rules' && <RuleTables project={id} />}
    </>
  );
}

export function ProjectPage({ idOrNumber }: { idOrNumber: string }): ReactNode {
  return (
    <Loaded query={useEndpoint(getProject, { project: idOrNumber })}>
      {(project) => <ProjectView present={project} />}
    </Loaded>
  );
}

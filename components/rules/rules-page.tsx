'use client';

import { useQueryState } from 'nuqs';
import type { ReactNode } from 'react';
import { stringify } from 'yaml';
import { useEndpoint } from '@/components/data/use-endpoint';
import { usePages } from '@/components/data/use-pages';
import { AsOfControl, AsOfNotice, useAsOf } from '@/components/history/as-of';
import { DiffView } from '@/components/history/diff-view';
import { IfPermitted } from '@/components/ui/admin-only';
import { AdminOnly } from '@/components/ui/admin-only';
import { Card } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { Facts } from '@/components/ui/facts';
import { FilterBar, Search } from '@/components/ui/filters';
import { PageHeader } from '@/components/ui/page-header';
import { Loaded, LoadMore } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import type { Config } from '@/lib/api/config';
import { getCaller, getConfig, listConfigVersions } from '@/lib/api/endpoints';
import { selectorWords } from '@/lib/core/rules';
import { RuleTables } from './rule-tables';
import { TryCheck } from './try-check';

const example = `ownerLabel: team
automation:
  - terraform@PROJECT.iam.gserviceaccount.com
audit:
  - logTypes: [ADMIN_READ]
  - { label: env=prod, logTypes: [DATA_READ, DATA_WRITE] }
`;

function Lines({ lines, otherwise }: { lines: string[]; otherwise: string }): ReactNode {
  return lines.length ? lines.map((line, index) => <div key={index}>{line}</div>) : otherwise;
}

/** The keys that have no table of their own. */
function Summary({ config }: { config: Config }): ReactNode {
  const { ownerLabel, automation = [], trustedDomains = [], approvedGrants = [], gate = [] } = config;
  const modes = gate.map((entry) => `${entry.mode} in ${selectorWords(entry)}`);
  const grants = approvedGrants.map(
    (entry) =>
      `${entry.role} for ${entry.member} on ${entry.resource ?? selectorWords(entry)}: ${entry.reason}`,
  );
  return (
    <Facts>
      {{
        'Owner label': ownerLabel ?? 'None',
        Pipeline: automation.join(', ') || 'None',
        'Trusted domains': ["The organization's own", ...trustedDomains].join(', '),
        'Harmful plans': <Lines lines={modes} otherwise="block in every project" />,
        'Approved grants': <Lines lines={grants} otherwise="None" />,
      }}
    </Facts>
  );
}

function Versions(): ReactNode {
  const query = usePages(listConfigVersions, { limit: 20 });
  return (
    <Card title="Versions">
      <Loaded query={query}>
        {({ items }) =>
          items.length ? (
            items.map(({ version, appliedBy, appliedAt, body }, index) => (
              <details key={version} className="px-4 py-2 not-last:border-b">
                <summary>
                  Version {version}, applied by {appliedBy} on <Time at={appliedAt} />
                </summary>
                <div className="space-y-3 py-2">
                  {items[index + 1] && (
                    <DiffView kind="config" before={items[index + 1]?.body} after={body} />
                  )}
                  <Code title="YAML">{stringify(body)}</Code>
                </div>
              </details>
            ))
          ) : (
            <div className="space-y-3 p-4">
              <p>
                No configuration has been applied. Keep a file like this in your repository, and run{' '}
                <code>plumbline config apply FILE</code>, first with <code>--dry-run</code>.
              </p>
              <Code title="plumbline.yaml">{example}</Code>
            </div>
          )
        }
      </Loaded>
      <LoadMore query={query} />
    </Card>
  );
}

export function RulesPage(): ReactNode {
  const [project, setProject] = useQueryState('project');
  const caller = useEndpoint(getCaller, {}).data;
  const config = useEndpoint(getConfig, { at: useAsOf() }, Boolean(caller && !caller.remit)).data;
  return (
    <>
      <PageHeader title="Rules" aside={<AsOfControl />}>
        What your organization asks of its projects, from the configuration file.
      </PageHeader>
      <AsOfNotice />
      {config && <Summary config={config} />}
      <FilterBar>
        <Search label="Exact project id or number" value={project} onChange={setProject} />
      </FilterBar>
      <RuleTables project={project} />
      <AdminOnly>
        <TryCheck />
      </AdminOnly>
      <IfPermitted to={listConfigVersions}>
        <Versions />
      </IfPermitted>
    </>
  );
}

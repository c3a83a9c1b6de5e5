import { parseAsIsoDateTime, parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/use-endpoint';
import { subsetParameters } from '@/components/filters/subset-filters';
import { Card } from '@/components/ui/card';
import { getFacets } from '@/lib/api/endpoints';
import { environmentLabels, productionName } from '@/lib/areas/iam/model/abilities';
import { day, hour, startOfDay } from '@/lib/util/time';

export const questionParameters = {
  ...subsetParameters,
  project: parseAsString,
  member: parseAsString,
  role: parseAsString,
  permission: parseAsString,
  at: parseAsIsoDateTime,
  changedSince: parseAsIsoDateTime,
};

const readSecrets = 'secretmanager.versions.access';

const weekday = new Intl.DateTimeFormat('en-GB', { weekday: 'long', timeZone: 'UTC' });

/** Noon, in UTC, of each of the seven days before today. */
export function lastWeek(): { at: Date; words: string }[] {
  return [1, 2, 3, 4, 5, 6, 7].map((daysAgo) => {
    const at = new Date(startOfDay(Date.now()) - daysAgo * day + 12 * hour);
    return { at, words: `last ${weekday.format(at)}` };
  });
}

/** The label, or else the folder, by which this estate seems to mark production. */
function useProduction(): { label: string } | { folder: string } | undefined {
  const { folders = [], labels = [] } = useEndpoint(getFacets, {}).data ?? {};
  const label = labels.find((each) => {
    const [key = '', value = ''] = each.split('=');
    return environmentLabels.includes(key) && productionName.test(value);
  });
  const folder = folders.find(({ displayName }) => productionName.test(displayName));
  return label ? { label } : folder && { folder: folder.name };
}

export function CommonQuestions(): ReactNode {
  const [, set] = useQueryStates(questionParameters, { history: 'push' });
  const production = useProduction();
  const there = production ? 'production ' : '';
  const tuesday = lastWeek().find(({ words }) => words === 'last Tuesday');
  const questions: [string, Parameters<typeof set>[0]][] = [
    [`Who can read ${there}secrets?`, { ...production, permission: readSecrets }],
    [
      `Who could read ${there}secrets last Tuesday?`,
      { ...production, permission: readSecrets, at: tuesday?.at },
    ],
    [
      `Who can grant roles on ${there}projects?`,
      { ...production, permission: 'resourcemanager.projects.setIamPolicy' },
    ],
    [`Who can read ${there}buckets?`, { ...production, permission: 'storage.objects.get' }],
    ['What is granted to everyone on the internet?', { member: 'allUsers' }],
    [`Who owns ${there}projects?`, { ...production, role: 'roles/owner' }],
  ];
  return (
    <Card title="Common questions">
      <ul className="grid gap-x-6 gap-y-2 p-4 sm:grid-cols-2">
        {questions.map(([words, question]) => (
          <li key={words}>
            <button type="button" className="link text-left" onClick={() => set(question)}>
              {words}
            </button>
          </li>
        ))}
      </ul>
    </Card>
  );
}

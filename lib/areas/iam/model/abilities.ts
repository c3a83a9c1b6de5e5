import type { Placement } from '@/lib/core/node';
import { groupBy } from '@/lib/util/sets';
import { listOf, plural } from '@/lib/util/words';

interface Ability {
  words: string;
  /** Joins the words to a place. */
  preposition: string;
  /** Any one gives it. The first is the one to ask about. */
  permissions: [string, ...string[]];
}

const ability = (words: string, preposition: string, ...permissions: Ability['permissions']): Ability => ({
  words,
  preposition,
  permissions,
});

/** What people want to know of a role, in their words, the weightiest first. */
export const abilities = [
  ability('grant roles', 'on', 'resourcemanager.projects.setIamPolicy'),
  ability('act as service accounts', 'in', 'iam.serviceAccounts.getAccessToken', 'iam.serviceAccounts.actAs'),
  ability('read secrets', 'in', 'secretmanager.versions.access'),
  ability(
    'deploy',
    'to',
    'run.services.update',
    'container.deployments.update',
    'container.deployments.create',
    'cloudfunctions.functions.update',
    'appengine.versions.create',
  ),
  ability('decrypt with keys', 'in', 'cloudkms.cryptoKeyVersions.useToDecrypt'),
  ability('read objects', 'in', 'storage.objects.get'),
  ability('read BigQuery tables', 'in', 'bigquery.tables.getData'),
  ability('connect to Cloud SQL', 'in', 'cloudsql.instances.connect'),
  ability('create VMs', 'in', 'compute.instances.create'),
];

export const productionName = /^(prod|production|prd)$/i;
export const environmentLabels = ['env', 'environment', 'stage'];

/** By its label, or else by a word in its id. */
function isProduction({ labels, projectId }: Pick<Placement, 'labels' | 'projectId'>): boolean {
  const labelled = environmentLabels.flatMap((key) => labels[key] ?? []);
  return (labelled.length ? labelled : (projectId?.split('-') ?? [])).some((word) =>
    productionName.test(word),
  );
}

/** As in "2 production projects and 1 other". */
export function projectWords(projects: Placement[]): string {
  const counts = groupBy(new Map(projects.map((project) => [project.name, project])).values(), isProduction);
  const [production = 0, others = 0] = [counts.get(true)?.length, counts.get(false)?.length];
  if (!production) return plural(others, 'project');
  return listOf([plural(production, 'production project'), ...(others ? [plural(others, 'other')] : [])]);
}

import * as z from 'zod';
import * as wire from '@/lib/core/wire';

const accessEntry = z.object({
  role: wire.text,
  userByEmail: wire.text,
  groupByEmail: wire.text,
  domain: wire.text,
  specialGroup: wire.text,
  iamMember: wire.text,
  condition: z.unknown().optional(),
});

const datasetRoles: Record<string, string> = {
  OWNER: 'roles/bigquery.dataOwner',
  WRITER: 'roles/bigquery.dataEditor',
  READER: 'roles/bigquery.dataViewer',
};

const projectGroups: Record<string, string> = {
  projectOwners: 'projectOwner',
  projectWriters: 'projectEditor',
  projectReaders: 'projectViewer',
};

/** Empty for an authorized view, routine or dataset. */
function memberOf(entry: z.output<typeof accessEntry>, project: string): string {
  const { userByEmail, groupByEmail, domain, specialGroup, iamMember } = entry;
  if (userByEmail)
    return `${userByEmail.endsWith('.gserviceaccount.com') ? 'serviceAccount' : 'user'}:${userByEmail}`;
  if (groupByEmail) return `group:${groupByEmail}`;
  if (domain) return `domain:${domain}`;
  return projectGroups[specialGroup]
    ? `${projectGroups[specialGroup]}:${project}`
    : specialGroup || iamMember;
}

/** A BigQuery dataset gives its policy as an access list. These are its bindings, as Google's JSON. */
export function datasetBindings(dataset: unknown, project: string): object[] {
  const { access } = z.object({ access: wire.list(accessEntry) }).parse(dataset);
  return access.flatMap((entry) => {
    const { role, condition } = entry;
    const member = memberOf(entry, project);
    return member ? { role: datasetRoles[role] ?? role, members: [member], condition } : [];
  });
}

import type { ReactNode } from 'react';
import { Card } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { PageHeader } from '@/components/ui/page-header';
import { useCatalog } from '@/components/data/catalog';
import type { Catalog } from '@/lib/core/catalog';
import { quotaProjectRole } from '@/lib/core/requirement';

const account = 'plumbline@QUOTA_PROJECT.iam.gserviceaccount.com';

const grants = (
  roles: string[],
): string => `gcloud iam service-accounts create plumbline --project=QUOTA_PROJECT

for role in ${roles.join(' ')}; do
  gcloud organizations add-iam-policy-binding ORGANIZATION_NUMBER \\
    --member=serviceAccount:${account} --role=$role --condition=None
done`;

const quota = (apis: string[]): string => `gcloud services enable --project=QUOTA_PROJECT \\
  ${[...apis, 'iamcredentials.googleapis.com'].join(' \\\n  ')}

gcloud projects add-iam-policy-binding QUOTA_PROJECT \\
  --member=serviceAccount:${account} --role=${quotaProjectRole} --condition=None`;

const settings = `PLUMBLINE_SCOPES=organizations/ORGANIZATION_NUMBER
GOOGLE_CLOUD_QUOTA_PROJECT=QUOTA_PROJECT
GOOGLE_IMPERSONATE_SERVICE_ACCOUNT=${account}`;

const stepsFor = ({ roles, apis }: Catalog): Record<'title' | 'text' | 'file' | 'code', string>[] => [
  {
    title: 'Just looking? Run the demo',
    text: 'A simulated company of 40 projects, with five weeks of history. It needs no credentials.',
    file: 'Shell',
    code: 'npm run demo',
  },
  {
    title: 'No access to grant? Import an export',
    text: 'The Import page, or this command, audits an organization from Asset Inventory exports.',
    file: 'Shell',
    code: 'npx plumbline import resource.json iam-policy.json',
  },
  {
    title: '1. Grant the roles',
    text: 'These roles are all read-only. A folder or a single project works too.',
    file: 'Shell',
    code: grants(roles),
  },
  {
    title: '2. Prepare a quota project',
    text: "Google counts Plumbline's calls against one project of yours. Nothing is enabled in the others.",
    file: 'Shell',
    code: quota(apis),
  },
  {
    title: '3. Set the scopes and credentials',
    text: 'To impersonate, you need roles/iam.serviceAccountTokenCreator on the account and roles/serviceusage.serviceUsageConsumer on the quota project. A key file in GOOGLE_APPLICATION_CREDENTIALS, or an attached service account, works instead.',
    file: '.env',
    code: settings,
  },
  {
    title: '4. Check, then start again',
    text: 'The doctor tries every read and prints the command that fixes each failure.',
    file: 'Shell',
    code: 'gcloud auth application-default login\nnpx plumbline doctor\nnpm start',
  },
];

export function ConnectGuide(): ReactNode {
  const steps = stepsFor(useCatalog());
  return (
    <div className="max-w-4xl space-y-4">
      <PageHeader title="Connect Google Cloud">
        No scopes are set, so nothing is being read. Plumbline never writes to Google Cloud.
      </PageHeader>
      {steps.map(({ title, text, file, code }) => (
        <Card key={title} title={title}>
          <div className="space-y-3 p-4">
            <p className="wrap-anywhere">{text}</p>
            <Code title={file}>{code}</Code>
          </div>
        </Card>
      ))}
    </div>
  );
}

import { type Fix, type FixStep, hclBlock } from '@/lib/core/fix';
import { lastSegment, nodeTypeOf } from '@/lib/core/names';
import { sortedSet } from '@/lib/util/sets';
import { hclLabel, hclString, shellWord } from '@/lib/util/quote';
import { listOf } from '@/lib/util/words';
import type { Fault } from './fault';
import { grantSteps, viewGrantSteps, viewRole } from './grant-steps';
import { readKindNamed } from '@/lib/core/registry';
import { permissionsOn, quotaProjectRole } from '@/lib/core/requirement';

/** gcloud's own project, which user credentials fall back on when no quota project is set. */
const gcloudSharedProject = '764086051850';

function advise(summary: string, steps: FixStep[] = [], notes: string[] = []): Fix {
  return { summary, notes, steps };
}

function command(code: string): FixStep {
  return { title: 'gcloud', tool: 'gcloud', code };
}

function enableSteps(project: string, apis: string[]): FixStep[] {
  const resources = apis.map((api) =>
    hclBlock(`resource "google_project_service" "${hclLabel(api)}"`, {
      project: hclString(project),
      service: hclString(api),
      disable_on_destroy: 'false',
    }).join('\n'),
  );
  return [
    command(`gcloud services enable ${apis.join(' ')} --project=${shellWord(project)}`),
    { title: 'Terraform', tool: 'terraform', code: resources.join('\n\n') },
  ];
}

function quotaProjectAdvice({ consumer, disabledApis, reasons, principal }: Fault): Fix {
  if (!consumer || consumer === gcloudSharedProject) {
    return advise(
      'Set GOOGLE_CLOUD_QUOTA_PROJECT to a project of your own, and enable the APIs there.',
      [
        ...(disabledApis.length ? enableSteps('QUOTA_PROJECT', disabledApis) : []),
        command('gcloud auth application-default set-quota-project QUOTA_PROJECT'),
      ],
      consumer ? [`${consumer} is gcloud's shared project, in which you cannot enable anything.`] : [],
    );
  }
  const remedies: Fix[] = [];
  if (disabledApis.length) {
    remedies.push(
      advise(
        `Enable ${listOf(disabledApis)} in the quota project ${consumer}.`,
        enableSteps(consumer, disabledApis),
      ),
    );
  }
  if (reasons.includes('USER_PROJECT_DENIED')) {
    const steps = grantSteps([`projects/${consumer}`], [quotaProjectRole], principal);
    remedies.push(advise(`Grant ${quotaProjectRole} on the quota project ${consumer}.`, steps));
  }
  if (!remedies.length) {
    return advise(`Check that the quota project ${consumer} exists, is active and has billing.`, [
      command(`gcloud billing projects describe ${shellWord(consumer)}`),
    ]);
  }
  return advise(
    remedies.map(({ summary }) => summary).join(' '),
    remedies.flatMap(({ steps }) => steps),
    ['Nothing needs to change in the projects that are being read.'],
  );
}

/** Past this many, a grant on an ancestor is the better remedy. */
const mostGrants = 10;

function permissionAdvice(fault: Fault, resources: string[]): Fix {
  const lead = fault.cause === 'not-found' ? 'Check the name. If it is right, grant' : 'Grant';
  if (fault.view) {
    return advise(
      `${lead} ${viewRole} on the log view ${fault.view}.`,
      viewGrantSteps(fault.view, fault.principal),
      ['PLUMBLINE_LOG_VIEW names it. Nothing needs to change in the projects that are being read.'],
    );
  }
  const roles = sortedSet(fault.kinds.map((kind) => readKindNamed(kind).requires.role));
  const needed = sortedSet(resources.map(nodeTypeOf)).flatMap((type) =>
    fault.kinds.flatMap((kind) => permissionsOn(readKindNamed(kind).requires, type)),
  );
  const apis = fault.disabledApis;
  const isAtTop = resources.every((name) => nodeTypeOf(name) === 'organization');
  const permissions = sortedSet([...fault.permissions, ...needed]);
  return advise(
    `${lead} ${listOf(roles)} on ${listOf(resources)}${isAtTop ? '' : ', or once on a folder or the organization above'}.`,
    [
      ...grantSteps(resources.slice(0, mostGrants), roles, fault.principal),
      ...(apis.length ? enableSteps(fault.consumer ?? 'QUOTA_PROJECT', apis) : []),
    ],
    [
      ...(apis.length ? [`Also enable ${listOf(apis)} in the quota project.`] : []),
      ...(permissions.length ? [`The reads need ${listOf(permissions, Infinity)}.`] : []),
      ...(resources.length > mostGrants ? [`The commands cover the first ${mostGrants}.`] : []),
    ],
  );
}

function restrictionAdvice({ kinds }: Fault, resources: string[]): Fix {
  const apis = sortedSet(kinds.map((kind) => readKindNamed(kind).requires.api));
  const describe = (resource: string): string =>
    `gcloud org-policies describe gcp.restrictServiceUsage --effective --${nodeTypeOf(resource)}=${shellWord(lastSegment(resource))}`;
  return advise(
    `Allow ${listOf(apis)} in the organization policy gcp.restrictServiceUsage of ${listOf(resources)}, or mute this if the restriction is meant.`,
    [command(resources.slice(0, mostGrants).map(describe).join('\n'))],
    ['No role changes this.'],
  );
}

/** How to mend a fault in reading these resources. */
export function adviceFor(fault: Fault, affected: string[]): Fix {
  // What is wrong with a view is wrong in the project that holds it.
  const resources = fault.view ? [fault.view.split('/', 2).join('/')] : affected;
  if (fault.reasons.includes('NOT_IMPORTED')) {
    return advise(
      'Import an export that holds them, or connect Google Cloud.',
      [],
      [
        'No export holds hit counts. Firewall policies need an export of the whole organization, with its networks.',
      ],
    );
  }
  switch (fault.cause) {
    case 'quota-project':
      return quotaProjectAdvice(fault);
    case 'permission-denied':
    case 'not-found':
      return permissionAdvice(fault, resources);
    case 'unauthenticated':
      return advise(
        'Give Plumbline working credentials with the cloud-platform scope.',
        [command('gcloud auth application-default login')],
        [
          'A token in GOOGLE_OAUTH_ACCESS_TOKEN expires after an hour.',
          'GOOGLE_IMPERSONATE_SERVICE_ACCOUNT needs roles/iam.serviceAccountTokenCreator on that account.',
        ],
      );
    case 'billing-disabled': {
      const link = (project: string): string =>
        `gcloud billing projects link ${shellWord(lastSegment(project))} --billing-account=BILLING_ACCOUNT`;
      return advise(`Link a billing account, or add ${listOf(resources)} to PLUMBLINE_EXCLUDE.`, [
        command(resources.map(link).join('\n')),
      ]);
    }
    case 'vpc-service-controls':
      return advise(
        `Add an ingress rule for Plumbline's identity to the perimeter around ${listOf(resources)}.`,
        [command('gcloud access-context-manager perimeters list --policy=ACCESS_POLICY')],
      );
    case 'service-restricted':
      return restrictionAdvice(fault, resources);
    case 'suspended':
      return advise(
        `Appeal the suspension in Google Cloud's console, or add ${listOf(resources)} to PLUMBLINE_EXCLUDE.`,
        [],
        ["Google sends the reason to the project's owners. No role changes this."],
      );
    case 'rate-limited':
      return advise("Lower the API's rate in PLUMBLINE_QUOTAS, or raise its quota in the quota project.");
    case 'timeout':
      return advise('The next poll tries again. If this lasts, raise PLUMBLINE_REQUEST_TIMEOUT.');
    case 'unavailable':
    case 'partial':
    case 'bad-response':
      return advise(
        "The next poll tries again. If this lasts, check Google Cloud's status and any proxy in between.",
      );
  }
}

import { type Caller, logEdit } from '@/lib/simulator/model/activity';
import type { Cloud, Project } from '@/lib/simulator/model/cloud';
import { enforced, notEnforced } from '@/lib/simulator/model/org-policies';
import { named } from './find';

const keyCreation = 'iam.disableServiceAccountKeyCreation';

/** The organization's guardrails, and one folder that has opted out of one. */
export function addOrgPolicies(cloud: Cloud, organization: string, optedOut: string): void {
  named(cloud.containers, organization).orgPolicies = {
    [keyCreation]: enforced,
    'iam.automaticIamGrantsForDefaultServiceAccounts': enforced,
    'compute.requireOsLogin': enforced,
    'compute.skipDefaultNetworkCreation': enforced,
    'sql.restrictPublicIp': enforced,
    'gcp.resourceLocations': {
      rules: [{ values: { allowedValues: ['in:eu-locations', 'in:us-locations'] } }],
    },
  };
  named(cloud.containers, optedOut).orgPolicies = { [keyCreation]: notEnforced };
}

export function allowServiceAccountKeys(cloud: Cloud, project: Project, caller: Caller): void {
  project.orgPolicies = { [keyCreation]: notEnforced };
  logEdit(
    cloud,
    project,
    caller,
    'google.cloud.orgpolicy.v2.OrgPolicy.CreatePolicy',
    `policies/${keyCreation}`,
  );
}

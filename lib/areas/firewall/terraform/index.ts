import { instancePolicyKind } from '@/lib/areas/iam/kinds/instance-policy';
import { emptyPolicy } from '@/lib/areas/iam/terraform/grant-values';
import type { PlanRules } from '@/lib/core/plan-rules';
import { associations } from './associations';
import { backendGroups, healthChecks, namedPorts } from './balancers';
import { clusters, nodePools } from './clusters';
import { instanceGrants } from './instance-grants';
import { instances } from './instances';
import { templates } from './managed-groups';
import { networks } from './networks';
import { firewallPolicies, policyRules } from './policies';
import { plannedPolicies } from './policy-places';
import { firewallRules, plannedRules } from './rules';
import { sharedVpcHosts, sharedVpcLinks } from './shared-vpc';
import { addresses, subnets } from './subnets';

export const firewallPlanRules: PlanRules = {
  types: [
    sharedVpcHosts,
    sharedVpcLinks,
    networks,
    subnets,
    addresses,
    firewallRules,
    clusters,
    nodePools,
    instances,
    ...instanceGrants,
    healthChecks,
    templates,
    backendGroups,
    namedPorts,
    // After the workloads, which may bring a new project's default network into being.
    firewallPolicies,
    policyRules,
    associations,
  ],
  kinds: [plannedPolicies, plannedRules, { kind: instancePolicyKind, absent: emptyPolicy }],
};

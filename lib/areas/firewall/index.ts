import type { Area } from '@/lib/core/area';
import {
  exportFirewallRules,
  getCluster,
  getReach,
  listClusters,
  listFirewallRules,
  listProjectFirewallRules,
  listSharedVpcRules,
} from './api';
import { firewallWeights } from './change-weights';
import { autopilotTagMismatch } from './checks/autopilot-tag-mismatch';
import { clusterTrafficBlocked } from './checks/cluster-traffic-blocked';
import { controlPlaneOpen } from './checks/control-plane-open';
import { healthChecksBlocked } from './checks/health-checks-blocked';
import { noTargets } from './checks/no-targets';
import { openToInternet } from './checks/open-to-internet';
import { partialNodeCoverage } from './checks/partial-node-coverage';
import { shadowed } from './checks/shadowed';
import { unused } from './checks/unused';
import { backendGroupKind } from './kinds/backend-group';
import { clusterKind } from './kinds/cluster';
import { firewallHitsKind } from './kinds/firewall-hits';
import { firewallPolicyKind } from './kinds/firewall-policy';
import { firewallRuleKind } from './kinds/firewall-rule';
import { groupMembersKind } from './kinds/group-members';
import { healthCheckKind } from './kinds/health-check';
import { instanceKind } from './kinds/instance';
import { policyHitsKind } from './kinds/policy-hits';
import { sharedVpcKind } from './kinds/shared-vpc';
import { subnetKind } from './kinds/subnet';
import { getFirewallOrder, getFirewallPolicy, listFirewallPolicies } from './policy-api';
import { hierarchicalPolicyTable, networkPolicyTable, ruleTable } from './rule-table';
import { agentMissingRole } from './checks/agent-missing-role';
import { sharedSubnetPolicies } from './kinds/shared-subnets';
import { firewallPlanRules } from './terraform';

export const firewallArea: Area = {
  name: 'firewall',
  kinds: [
    firewallRuleKind,
    firewallPolicyKind,
    clusterKind,
    instanceKind,
    subnetKind,
    sharedVpcKind,
    firewallHitsKind,
    policyHitsKind,
    healthCheckKind,
    backendGroupKind,
    groupMembersKind,
  ],
  demands: [sharedSubnetPolicies],
  checks: [
    agentMissingRole,
    openToInternet,
    autopilotTagMismatch,
    partialNodeCoverage,
    noTargets,
    unused,
    shadowed,
    clusterTrafficBlocked,
    healthChecksBlocked,
    controlPlaneOpen,
  ],
  tables: [ruleTable, networkPolicyTable, hierarchicalPolicyTable],
  consequences: firewallWeights,
  endpoints: {
    exportFirewallRules,
    getCluster,
    getFirewallOrder,
    getFirewallPolicy,
    getReach,
    listClusters,
    listFirewallPolicies,
    listFirewallRules,
    listProjectFirewallRules,
    listSharedVpcRules,
  },
  page: { href: '/firewalls', label: 'Firewalls' },
  planRules: firewallPlanRules,
};

import type { PlanRules } from '@/lib/core/plan-rules';
import { accounts } from './accounts';
import { defaultAccounts } from './default-accounts';
import { plannedPolicy } from './inherited-logs';
import { gainsIn } from './gains';
import { lastAdminsLost } from './last-admin';
import { auditConfigs, memberRemovals, nodeGrants, policyDocuments } from './node-policies';
import { otherGrants } from './other-policies';
import { poolProviders } from './pool-providers';
import { customRoles } from './roles';
import { unseenGrants } from './unseen-grants';
import { datasetAccess, datasets } from './datasets';
import { resourceGrants } from './resource-policies';

export const iamPlanRules: PlanRules = {
  types: [
    accounts,
    defaultAccounts,
    customRoles,
    poolProviders,
    policyDocuments,
    ...nodeGrants,
    auditConfigs,
    memberRemovals,
    datasets,
    datasetAccess,
    ...resourceGrants,
    ...otherGrants,
  ],
  kinds: [plannedPolicy],
  review: async (outlook) => ({
    findings: [...(await unseenGrants(outlook)), ...lastAdminsLost(outlook)],
    ...(await gainsIn(outlook)),
  }),
};

import type { Area } from '@/lib/core/area';
import { planConflict } from '@/lib/core/conflict-check';
import { assetsKind, childrenKind, nodeKinds } from '@/lib/core/walk-kinds';
import { getDependencies } from './api';
import { breaksDependency } from './checks/breaks-dependency';
import { destroysData } from './checks/destroys-data';
import { indexNeeds } from './index-needs';
import { billingLinks, folders, projectLookups, projects } from './terraform/hierarchy';
import { databasesAndKeys, storageBuckets, topics } from './terraform/stores';

export const projectArea: Area = {
  name: 'project',
  kinds: [...Object.values(nodeKinds), childrenKind, assetsKind],
  checks: [planConflict, breaksDependency, destroysData],
  endpoints: { getDependencies },
  planRules: {
    types: [folders, projects, projectLookups, billingLinks, topics, storageBuckets, databasesAndKeys],
  },
  migrations: { needs: indexNeeds, account_needs: indexNeeds },
};

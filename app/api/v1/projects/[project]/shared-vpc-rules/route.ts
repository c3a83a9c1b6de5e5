import { listSharedVpcRules } from '@/lib/areas/firewall/api';
import { querySharedVpcRules } from '@/lib/areas/firewall/shared-rule-queries';
import { route } from '@/lib/platform/server/route';

export const GET = route(listSharedVpcRules, querySharedVpcRules);

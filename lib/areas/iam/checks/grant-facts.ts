import { iamPolicyKind } from '@/lib/areas/iam/kinds/iam-policy';
import { namedPolicyKind } from '@/lib/areas/iam/kinds/named-policy';
import { resourcePolicyKind } from '@/lib/areas/iam/kinds/resource-policy';
import { type GrantFault, faultsOf } from '@/lib/areas/iam/model/grant-faults';
import type { Setting } from '@/lib/areas/iam/model/grant-severity';
import type { Estate } from '@/lib/core/estate';
import { type Facts, records } from '@/lib/core/facts';
import { type Binding, type Grant, grantsOf } from '@/lib/core/iam/policy';
import type { Kind } from '@/lib/core/kind';
import { type Placement, publicName } from '@/lib/core/node';
import { nodeKinds } from '@/lib/core/walk-kinds';
import { roleKinds, rolesAt } from './access';
import { settingsIn } from './settings';

export interface HeldGrant extends Grant {
  /** The node or resource whose policy holds it. */
  on: string;
  kind: string;
  /** The latest read of that policy succeeded. */
  isFresh: boolean;
}

export interface GrantFacts {
  /** Those that the node's own policy holds, and those of its resources. */
  grants: HeldGrant[];
  faults: (GrantFault & { grant: HeldGrant; setting: Setting })[];
  /** When to ask again whose projects some accounts belong to. */
  recheckAt?: number;
}

type AnyPolicy = { bindings: Binding[]; name?: string };

export async function grantsIn(estate: Estate, node: Placement, kind: Kind<AnyPolicy>): Promise<HeldGrant[]> {
  const [outcome, documents] = await Promise.all([
    estate.outcome(node.name, kind),
    estate.documents(node.name, kind),
  ]);
  return documents.flatMap(({ resource, body: { bindings, name } }) => {
    const on = name ?? (kind.model.path ? resource : publicName(node));
    const isFresh = outcome?.state === 'ok';
    return [...grantsOf({ bindings }).values()].map((grant) => ({ on, kind: kind.name, isFresh, ...grant }));
  });
}

export const policyKinds = [iamPolicyKind, resourcePolicyKind, namedPolicyKind] as Kind<AnyPolicy>[];

export const grantFacts: Facts<GrantFacts> = {
  name: 'grants',
  about: 'node',
  reads: {
    node: [...policyKinds, records.rules],
    ancestors: [nodeKinds.organization, ...roleKinds],
    // To look up the projects that accounts belong to, once a poll has found them all.
    destinations: [nodeKinds.project],
  },
  async gather(estate, subject) {
    const { node, now } = subject;
    const grants = (await Promise.all(policyKinds.map((kind) => grantsIn(estate, node, kind)))).flat();
    const { settingOf, awaitsListing } = await settingsIn(estate, subject, grants);
    // Few grants are suspect, and a definition can be large.
    const suspect = grants.filter((grant) => faultsOf(grant, settingOf(grant.on)).length);
    const roles = await rolesAt(
      estate,
      node,
      suspect.map(({ role }) => role),
    );
    const faults = suspect.flatMap((grant) => {
      const setting = { ...settingOf(grant.on), roles };
      return faultsOf(grant, setting).map((fault) => ({ ...fault, grant, setting }));
    });
    return { grants, faults, recheckAt: awaitsListing ? now : undefined };
  },
};

import { namedPoliciesOf } from '@/lib/areas/iam/checks/access';
import { namedPolicyKind } from '@/lib/areas/iam/kinds/named-policy';
import { type NamedPolicy, namedPolicyModel } from '@/lib/areas/iam/model/resource-policy';
import { type Estate, referrersTo } from '@/lib/core/estate';
import { grantsOf, type IamPolicy } from '@/lib/core/iam/policy';
import { isPolled, type Placement } from '@/lib/core/node';
import { Undecided } from '@/lib/core/remarks';
import type { Editor } from '@/lib/core/resource-type';
import { emptyPolicy } from './grant-values';
import type { OpenPolicy } from './grants';
import { openUnread, tellPolicy } from './other-policies';

type Change = (policy: IamPolicy) => IamPolicy;

/** A policy that was read by its name is stored in each node whose sinks or workloads use the resource. */
async function copiesOf(estate: Estate, name: string): Promise<{ node: Placement; body: NamedPolicy }[]> {
  const users = (await referrersTo(estate, name)).filter(isPolled);
  const found = users.map(async (node) =>
    (await namedPoliciesOf(estate, node.name)).flatMap((body) => (body.name === name ? { node, body } : [])),
  );
  return (await Promise.all(found)).flat();
}

function changed(body: NamedPolicy, change: Change): NamedPolicy {
  return { ...body, bindings: change({ ...emptyPolicy, bindings: body.bindings }).bindings };
}

/** Writers and agents are service accounts. */
function takesFromAccount(body: NamedPolicy, change: Change): boolean {
  const left = grantsOf(changed(body, change));
  return [...grantsOf(body)].some(
    ([key, { member }]) => member.startsWith('serviceAccount:') && !left.has(key),
  );
}

/** Undefined where the resource's policy was not read by its name. */
export async function openNamed(
  editor: Editor,
  name: string,
  project: string | undefined,
  shown?: IamPolicy,
): Promise<OpenPolicy | undefined> {
  const copies = await copiesOf(editor.live, name);
  if (!copies.length) return undefined;
  return {
    policy: emptyPolicy,
    async edit(change) {
      try {
        for (const { node, body } of copies) {
          const path = namedPolicyModel.path?.(body) ?? '';
          await editor.edit(node, namedPolicyKind, path, (live) => live && changed(live, change));
        }
      } catch (error) {
        // A copy may be stale, or another team's. That matters only if its user could lose a grant.
        if (!(error instanceof Undecided) || copies.some(({ body }) => takesFromAccount(body, change)))
          throw error;
        return openUnread(editor, name, project, shown).edit(change);
      }
      // A new user of the resource has no copy yet.
      tellPolicy(editor, name, project, change(emptyPolicy), []);
    },
  };
}

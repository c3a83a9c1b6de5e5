import type { Estate } from '@/lib/core/estate';
import { pathOf } from '@/lib/core/iam/resource-names';
import { isPolled, type Placement, publicName } from '@/lib/core/node';
import { kindNamed } from '@/lib/core/registry';
import type { Editor } from '@/lib/core/resource-type';
import { notImported } from '@/lib/core/secondary-failure';
import { listOf } from '@/lib/util/words';

/** By a thing's path below its project, the kinds whose resources may need it. */
const neededBy: [path: RegExp, kinds: string[]][] = [
  [/^serviceAccounts\//, ['instance', 'cluster', 'iam-policy']],
  [/^global\/networks\b/, ['instance', 'cluster', 'firewall-rule']],
  [/\/subnetworks\//, ['instance', 'cluster']],
  [/\/resourcePolicies\//, ['instance']],
  [/\/(instanceGroups|networkEndpointGroups|healthChecks)\//, ['backend']],
  [/^services\/compute\./, ['instance', 'cluster', 'firewall-rule', 'backend']],
  [/^services\/container\./, ['cluster']],
  [/^(buckets|topics|datasets)\//, ['log-sink']],
];

/** What could need the thing, in its own node or above, and was not read. */
async function unreadAround(
  estate: Estate,
  home: Placement,
  thing: string,
): Promise<{ what: string; isLeftOut: boolean }[]> {
  const kinds = neededBy.find(([path]) => path.test(pathOf(thing)))?.[1] ?? [];
  const nodes = await Promise.all([home.name, ...home.ancestors].map((name) => estate.node(name)));
  const watched = nodes.flatMap((node) => (node && isPolled(node) ? node : []));
  const found = watched.flatMap((node) =>
    kinds.map(kindNamed).map(async (kind) => {
      const outcome = await estate.outcome(node.name, kind);
      if (outcome?.state !== 'unreadable') return [];
      return {
        what: `the ${kind.label} of ${publicName(node)}`,
        isLeftOut: outcome.failure?.reason === notImported,
      };
    }),
  );
  return (await Promise.all(found)).flat();
}

/** That no dependent was found proves nothing where they were not read. */
export async function remarkOnUnread(editor: Editor, home: Placement, thing: string): Promise<void> {
  const unread = await unreadAround(editor.live, home, thing);
  const failed = unread.flatMap(({ what, isLeftOut }) => (isLeftOut ? [] : what));
  if (failed.length)
    editor.remark(
      'not-read',
      `the last poll could not read ${listOf(failed)}, so what needs it is not known`,
    );
  // An export of an estate that has no cluster lacks that type too, and no later import would settle it.
  else if (unread.length)
    editor.remark(
      'other-part',
      `what needs it, since the imported files lack ${listOf(unread.map(({ what }) => what))}`,
    );
}

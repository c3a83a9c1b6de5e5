import { type Breakage, breaksDependency } from '@/lib/areas/project/checks/breaks-dependency';
import { type Destruction, destroysData } from '@/lib/areas/project/checks/destroys-data';
import type { Check } from '@/lib/core/check';
import { type Dependent, dependentsOf } from '@/lib/core/dependents';
import type { Placement } from '@/lib/core/node';
import type { Editor, Outlook } from '@/lib/core/resource-type';
import { sortedSet } from '@/lib/util/sets';
import { remarkOnUnread } from './unread-dependents';

function report<Evidence>(
  editor: Editor,
  node: Placement,
  check: Check<Evidence, Evidence>,
  evidence: Evidence,
): void {
  for (const violation of check.evaluate(evidence).violations) editor.report({ check, violation, node });
}

/** For a harm that the plan shows by itself. */
export function breaks(editor: Editor, node: Placement, breakage: Breakage): void {
  report(editor, node, breaksDependency, breakage);
}

export function destroys(
  editor: Editor,
  node: Placement,
  destruction: Omit<Destruction, 'replacedFor'>,
): void {
  const { action, replacedFor } = editor.source;
  report(editor, node, destroysData, {
    ...destruction,
    replacedFor: action === 'replace' ? replacedFor : undefined,
  });
}

/** "destroys" or "replaces". */
export const verbOf = ({ source }: Editor): string => (source.action === 'replace' ? 'replaces' : 'destroys');

export const refusedWhileInUse =
  'Google refuses to delete what is in use, so the apply stops part-way, with its other edits made.';

interface Loss extends Omit<Breakage, 'needs'> {
  /** Narrows what needs the resource to what needs the part that goes. */
  concerns?(dependent: Dependent): boolean;
  /** A new one of the same name serves as well as the old. */
  isRestored?(outlook: Outlook): boolean;
  /** It is a harm even where nothing that Plumbline reads needs it. */
  isHarmAnyway?: boolean;
}

export function lowerFirst(label: string): string {
  return /^[A-Z][a-z]+( [a-z]| \S+$|$)/.test(label) ? label.charAt(0).toLowerCase() + label.slice(1) : label;
}

/** The live resources that still need a thing after the plan, and that the plan does not make anew. */
async function stillNeeding({ before, after, isRemade }: Outlook, thing: string): Promise<Dependent[]> {
  const keyOf = ({ resource, thing: needed }: Dependent): string => `${resource} ${needed}`;
  const live = new Set((await dependentsOf(before, thing)).map(keyOf));
  return (await dependentsOf(after, thing)).filter(
    (each) => live.has(keyOf(each)) && !isRemade(each.resource),
  );
}

/** Blocks the plan if, once all of it is applied, something live still needs what this resource takes away. */
export function takesAway(editor: Editor, node: Placement, loss: Loss): void {
  const { concerns = () => true, isRestored, isHarmAnyway, ...breakage } = loss;
  editor.afterwards(async (outlook) => {
    if (isRestored?.(outlook)) return;
    const dependents = (await stillNeeding(outlook, breakage.resource)).filter(concerns);
    const needs = dependents.map(({ node: owner, label, how }) => {
      const place =
        owner.name === node.name && !label.startsWith('IAM') ? '' : ` of ${owner.projectId ?? owner.name}`;
      return `${lowerFirst(label)}${place} ${how}`;
    });
    if (needs.length || isHarmAnyway) breaks(editor, node, { ...breakage, needs: sortedSet(needs) });
    else await remarkOnUnread(editor, node, breakage.resource);
  });
}

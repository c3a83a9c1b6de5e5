import { labelIsPending, selectorWords, type Rules, type Selector, selects } from '@/lib/core/rules';
import type { Editor, Naming } from '@/lib/core/resource-type';
import { atLeast } from '@/lib/core/severity';

/** A symbol for each label whose value is unknown until apply, or for them all. */
export function pendingLabels({ source, symbol }: Naming): Record<string, string> {
  const paths = Object.keys(source.symbols).filter((path) => /^labels(\.|$)/.test(path));
  return Object.fromEntries(
    paths.map((path) => [path.slice('labels.'.length) || symbol(path), symbol(path)]),
  );
}

/** Those that can only ask more of a project. To miss an exemption, an approval or a mute lets no harm pass. */
function demandingRules({ audit, retention, checks = [], overrides = [] }: Rules): Selector[] {
  const rated = [...checks, ...overrides].filter(
    ({ severity }) => severity !== 'off' && atLeast('medium').includes(severity),
  );
  return [...audit, ...retention, ...rated];
}

/** A project is undecided where a label that is unknown until apply could bring it under a rule. */
export function remarkOnPendingLabels(editor: Editor, project: string): void {
  const pending = pendingLabels(editor);
  const open = demandingRules(editor.rules).filter(({ label }) => label && labelIsPending(pending, label));
  if (!open.length) return;
  editor.afterwards(async ({ after }) => {
    const node = await after.node(project);
    for (const rule of open) {
      if (node && selects({ ...rule, label: undefined }, node))
        editor.remark(
          'unknown-value',
          `a label is unknown until apply, and there is a rule for ${selectorWords(rule)}`,
        );
    }
  });
}

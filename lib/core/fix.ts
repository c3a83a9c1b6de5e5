import * as z from 'zod';
import { groupBy } from '@/lib/util/sets';

const fixStep = z.object({ title: z.string(), tool: z.enum(['terraform', 'gcloud']), code: z.string() });

export const fixSchema = z.object({
  summary: z.string(),
  notes: z.array(z.string()),
  steps: z.array(fixStep),
});

/** Text to copy. Plumbline applies none of it. */
export type Fix = z.infer<typeof fixSchema>;
export type FixStep = z.infer<typeof fixStep>;

/** The same fix with its sentences reworded. Its code stays as it is. */
export function namedFix({ summary, notes, steps }: Fix, named: (text: string) => string): Fix {
  return {
    summary: named(summary),
    notes: notes.map(named),
    steps: steps.map((step) => ({ ...step, title: named(step.title) })),
  };
}

/** The steps of like fixes as those of one: the first steps together, then the second, and so on. */
export function joinSteps(lists: FixStep[][]): FixStep[] {
  const numbered = lists.flatMap((steps) => steps.map((step, index) => ({ ...step, index })));
  return [...groupBy(numbered, ({ index, tool }) => `${index} ${tool}`).values()].map(
    ([{ title, tool, code }, ...others]) => ({
      title: others.every((other) => other.title === title)
        ? title
        : { terraform: 'Terraform', gcloud: 'gcloud' }[tool],
      tool,
      code: [...new Set([code, ...others.map((other) => other.code)])].join('\n\n'),
    }),
  );
}

export function indent(lines: string[]): string[] {
  return lines.map((line) => (line ? `  ${line}` : line));
}

/** A Terraform block, with its attributes aligned as `terraform fmt` would. */
export function hclBlock(
  header: string,
  attributes: Record<string, string>,
  blocks: string[] = [],
): string[] {
  const width = Math.max(...Object.keys(attributes).map((name) => name.length));
  const lines = Object.entries(attributes).map(([name, value]) => `${name.padEnd(width)} = ${value}`);
  return [`${header} {`, ...indent([...lines, ...blocks]), '}'];
}

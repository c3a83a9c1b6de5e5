import type { Placement } from './node';
import { labelIsPending, type Selector, selects } from './rules';

export const gateModes = ['block', 'warn'] as const;
export type GateMode = (typeof gateModes)[number];
export type GateRule = Selector & { mode: GateMode };

export const verdicts = ['pass', 'block', 'warn', 'approved'] as const;
export type Verdict = (typeof verdicts)[number];

/** Of two rules that both select the node. */
function isNarrower(rule: GateRule, other: GateRule, node: Placement): boolean {
  if (Boolean(rule.project) !== Boolean(other.project)) return Boolean(rule.project);
  const folders = [node.name, ...node.ancestors].filter((name) => !name.startsWith('organizations/'));
  const depthOf = ({ folder = '' }: GateRule): number => folders.toReversed().indexOf(folder);
  const keepsLabel = !other.label || rule.label === other.label || rule.label?.startsWith(`${other.label}=`);
  const gain = depthOf(rule) - depthOf(other);
  return Boolean(keepsLabel) && (gain > 0 || (gain === 0 && rule.label !== other.label));
}

/** A label that is unknown until apply may bring a project under a rule that blocks. */
function applies(rule: GateRule, node: Placement): boolean {
  const mayBlock = rule.mode === 'block' && rule.label && labelIsPending(node.labels, rule.label);
  return selects(mayBlock ? { ...rule, label: undefined } : rule, node);
}

/** The narrowest rule wins. Where rules that are equally narrow disagree, or none applies, a plan is blocked. */
function modeAt(gate: GateRule[], node: Placement): GateMode {
  const applying = gate.filter((rule) => applies(rule, node));
  const narrowest = applying.filter((rule) => !applying.some((other) => isNarrower(other, rule, node)));
  return narrowest.length && narrowest.every(({ mode }) => mode === 'warn') ? 'warn' : 'block';
}

/** A harm only warns if it does so in every place that it reaches. */
export function modeOf(gate: GateRule[], places: Placement[]): GateMode {
  return places.length && places.every((node) => modeAt(gate, node) === 'warn') ? 'warn' : 'block';
}

export function verdictOf(blockers: { mode?: string; approval?: object | null }[]): Verdict {
  if (!blockers.length) return 'pass';
  const standing = blockers.filter(({ approval }) => !approval);
  if (!standing.length) return 'approved';
  return standing.every(({ mode }) => mode === 'warn') ? 'warn' : 'block';
}

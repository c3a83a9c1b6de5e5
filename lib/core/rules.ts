import { type LogType, logTypes } from './log-types';
import { type Placement, publicName } from './node';
import type { Severity } from './severity';
import { holdsSymbol } from './symbols';

/** Picks the projects that meet all that it names. An empty one picks every project. */
export interface Selector {
  /** KEY=VALUE, or KEY. */
  label?: string;
  folder?: string;
  project?: string;
}

/** Without `services`, a rule is about every service, those yet to be enabled too. */
export interface ServiceRule extends Selector {
  services?: string[];
}

export type AuditRule = ServiceRule & { logTypes: LogType[] };

/** Without `resource`, it is approved wherever the selector reaches. */
export interface ApprovedGrant extends Selector {
  member: string;
  role: string;
  /** A bucket or other resource by its own name, or a node by its full name. */
  resource?: string;
  reason: string;
}

/** One of the organization's own checks. `when` is CEL, and true opens a finding. */
export interface OwnCheck extends Selector {
  id: string;
  kind: string;
  when: string;
  severity: Severity;
  title: string;
  remedy?: string;
  link?: string;
}

/** Gives a check's findings another severity, or turns it off. */
export interface Override extends Selector {
  check: string;
  severity: Severity | 'off';
  reason: string;
}

/** What the organization asks for. Facts that read them declare `records.rules`. */
export interface Rules {
  audit: AuditRule[];
  retention: (ServiceRule & { days: number })[];
  /** Approved ones. */
  exemptions: (ServiceRule & { member: string; reason: string })[];
  trustedDomains?: string[];
  approvedGrants?: ApprovedGrant[];
  checks?: OwnCheck[];
  overrides?: Override[];
}

/** What holds where the configuration is silent. */
export interface DefaultRules {
  requiredLogTypes: LogType[];
}

export function rulesOf(
  {
    audit,
    retention = [],
    exemptions = [],
    trustedDomains,
    approvedGrants,
    checks,
    overrides,
  }: Partial<Rules>,
  { requiredLogTypes }: DefaultRules,
): Rules {
  return {
    audit: audit ?? [{ logTypes: requiredLogTypes }],
    retention,
    exemptions,
    trustedDomains,
    approvedGrants,
    checks,
    overrides,
  };
}

export function hasLabel(labels: Record<string, string>, label: string): boolean {
  const [key = '', value] = label.split('=');
  return Object.hasOwn(labels, key) && (value === undefined || labels[key] === value);
}

/** Whether the answer of `hasLabel` turns on something that is unknown until apply. */
export function labelIsPending(labels: Record<string, string>, label: string): boolean {
  const [key = '', value] = label.split('=');
  if (!Object.hasOwn(labels, key)) return Object.keys(labels).some(holdsSymbol);
  return value !== undefined && holdsSymbol(labels[key] ?? '');
}

type Selectable = Pick<Placement, 'name' | 'projectId' | 'labels' | 'ancestors'>;

export function selects({ label, folder, project }: Selector, node: Selectable): boolean {
  return (
    (!label || hasLabel(node.labels, label)) &&
    (!folder || folder === node.name || node.ancestors.includes(folder)) &&
    (!project || [node.name, publicName(node)].includes(`projects/${project}`))
  );
}

/** Those about one service, which goes by any of these names. With no name, those about every service. */
export function aboutService<Rule extends ServiceRule>(rules: Rule[], names: string[]): Rule[] {
  return rules.filter(({ services }) => !services || services.some((service) => names.includes(service)));
}

export function logTypesOf(rules: AuditRule[]): LogType[] {
  return logTypes.filter((type) => rules.some((rule) => rule.logTypes.includes(type)));
}

/** The rules that apply to one project. */
export function rulesFor({ audit, retention, exemptions }: Rules, node: Selectable): Rules {
  const applying = <Rule extends Selector>(rules: Rule[]): Rule[] =>
    rules.filter((rule) => selects(rule, node));
  return { audit: applying(audit), retention: applying(retention), exemptions: applying(exemptions) };
}

/** As in "required of projects labelled env=prod". */
export function selectorWords({ label, folder, project }: Selector): string {
  const limits = [label && `labelled ${label}`, folder && `under ${folder}`].filter(Boolean);
  if (project) return [`the project ${project}`, ...limits].join(' ');
  return limits.length ? `projects ${limits.join(' ')}` : 'every project';
}

import { firewallRuleKind } from '@/lib/areas/firewall/kinds/firewall-rule';
import { isInternet, sensitiveTraffic } from '@/lib/areas/firewall/model/internet';
import { type FirewallRule, parseFirewallRule } from '@/lib/areas/firewall/model/rule';
import * as argument from '@/lib/core/arguments';
import { addressSet } from '@/lib/core/net/addresses';
import { overlaps } from '@/lib/core/net/spans';
import { trafficSet } from '@/lib/core/net/traffic';
import type { PlannedKind } from '@/lib/core/plan-rules';
import { Undecided } from '@/lib/core/remarks';
import { type Editor, resourceType } from '@/lib/core/resource-type';
import { isSymbol } from '@/lib/core/symbols';
import { respell } from '@/lib/sources/inventory/respell';
import { ownerOf, putDocument, removeDocument } from '@/lib/terraform/documents';
import { networkIn, projectName } from '@/lib/terraform/names';
import { listOf } from '@/lib/util/words';
import { isNewNetwork } from './networks';

const traffic = argument.blocks({ protocol: argument.text(), ports: argument.texts() });
const ranges = argument.texts({ names: 'range', ifOmitted: 'computed', ifUnknown: 'symbol' });
const tags = argument.texts({ ifUnknown: 'symbol' });
const accounts = argument.texts({ names: 'account', ifUnknown: 'symbol' });

const ends = {
  source_ranges: ranges,
  destination_ranges: ranges,
  source_tags: tags,
  target_tags: tags,
  source_service_accounts: accounts,
  target_service_accounts: accounts,
};

const ruleArguments = {
  project: argument.project,
  name: argument.ownName,
  network: argument.text({ names: 'network' }),
  description: argument.note,
  direction: argument.text({ ifOmitted: 'defaulted' }),
  priority: argument.number(),
  disabled: argument.flag(),
  allow: traffic,
  deny: traffic,
  log_config: argument.block({ metadata: argument.note }),
  enable_logging: argument.flag({ ifUnknown: 'ignored' }),
  ...ends,
  // These bear on no connection, and Google never returns `params`.
  ...Object.fromEntries(
    ['id', 'self_link', 'creation_timestamp', 'timeouts', 'params'].map((name) => [
      name,
      argument.anything({ ifUnknown: 'ignored' }),
    ]),
  ),
};

type RuleValues = argument.ValuesOf<typeof ruleArguments>;

/** The attributes that the model lacks, as the API would spell them. */
function otherFields(values: RuleValues): object {
  const others = Object.entries(values).filter(
    ([name]) => !(name in ruleArguments) && !name.startsWith('deletion_'),
  );
  return respell(Object.fromEntries(others)) as object;
}

export function ruleIn(values: RuleValues): FirewallRule {
  const wireTraffic = (blocks: RuleValues['allow']): object[] =>
    blocks.map(({ protocol, ports }) => ({ IPProtocol: protocol, ports }));
  return parseFirewallRule({
    name: values.name,
    description: values.description,
    direction: values.direction || undefined,
    priority: values.priority,
    disabled: values.disabled,
    network: networkIn(values.network, values.project),
    allowed: wireTraffic(values.allow),
    denied: wireTraffic(values.deny),
    destinationRanges: values.destination_ranges,
    sourceRanges: values.source_ranges,
    sourceTags: values.source_tags,
    sourceServiceAccounts: values.source_service_accounts,
    targetTags: values.target_tags,
    targetServiceAccounts: values.target_service_accounts,
    logConfig: {
      enable: Boolean(values.log_config ?? values.enable_logging),
      metadata: values.log_config?.metadata,
    },
    ...otherFields(values),
  });
}

/** It lets the internet reach an admin or database port of whatever it targets. */
export function exposes(rule: FirewallRule): boolean {
  const isOpen = rule.action === 'allow' && rule.direction === 'INGRESS' && !rule.disabled;
  return (
    isOpen &&
    isInternet(addressSet(rule.sourceRanges)) &&
    overlaps(trafficSet(rule.traffic), sensitiveTraffic)
  );
}

/** Modules pass null for a rule's own end, which a plan cannot tell from an unknown. Without it, the rule is at its widest. */
function atWidest(values: RuleValues): RuleValues {
  const own = values.direction === 'EGRESS' ? 'source_ranges' : 'destination_ranges';
  return values[own].some(isSymbol) ? { ...values, [own]: [] } : values;
}

/** An unknown end matters where the rule could cut live traffic or expose a port, whatever that end turns out to be. */
async function requireHarmless(editor: Editor, values: RuleValues): Promise<void> {
  const unknown = (Object.keys(ends) as (keyof typeof ends)[]).filter((name) => values[name].some(isSymbol));
  if (!unknown.length) return;
  const rule = ruleIn(values);
  // A range that is an address of the plan's is never the whole internet.
  const mayBeAnyone = values.source_ranges.includes(editor.symbol('source_ranges'));
  const mayCut =
    editor.source.action !== 'create' ||
    (rule.action === 'deny' && !isNewNetwork(editor, await ownerOf(editor, values), rule.network));
  if (mayCut || exposes(mayBeAnyone ? { ...rule, sourceRanges: ['0.0.0.0/0'] } : rule))
    throw new Undecided(
      'unknown-value',
      `${listOf(unknown)} ${unknown.length > 1 ? 'are' : 'is'} unknown until apply`,
    );
}

const ruleName = ({ project, name }: argument.ValuesOf<typeof ruleArguments>): string =>
  `${projectName(project)}/global/firewalls/${name}`;

export const firewallRules = resourceType({
  matches: /^google_compute_firewall$/,
  arguments: ruleArguments,
  others: argument.anything({ ifOmitted: 'defaulted' }),
  identity: ruleName,
  target: (values) => ({ kind: firewallRuleKind.name, resource: ruleName(values) }),
  // An update sends every field, so it overwrites what is live.
  async put(editor, given) {
    const values = atWidest(given);
    await requireHarmless(editor, values);
    await putDocument(editor, await ownerOf(editor, values), firewallRuleKind, ruleIn(values));
  },
  remove: async (editor, values) =>
    removeDocument(editor, await ownerOf(editor, values), firewallRuleKind, ruleIn(values)),
});

/** A new allow rule cannot keep a load balancer from its backends. */
export const plannedRules: PlannedKind<FirewallRule> = {
  kind: firewallRuleKind,
  bearsOn: ({ kind, before, after }, key) =>
    kind === firewallRuleKind && !before && after?.action === 'allow' && key.includes('/backendServices/')
      ? false
      : undefined,
};

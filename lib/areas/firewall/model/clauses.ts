import { addressSet, allAddresses, parseRange, publicPart } from '@/lib/core/net/addresses';
import { type SpanSet, union } from '@/lib/core/net/spans';
import { allTraffic, parseTraffic, trafficSet } from '@/lib/core/net/traffic';
import { isSymbol } from '@/lib/core/symbols';
import { perObject } from '@/lib/util/memoize';
import { listOf } from '@/lib/util/words';
import type { FirewallPolicy } from './policy';
import type { PolicyRule } from './policy-rule';
import { type FirewallRule, targetsOf, unknownFieldsOf } from './rule';

/** Every combination of a far address, a near address, and a protocol and port. */
export type Box = readonly [peers: SpanSet, local: SpanSet, traffic: SpanSet];

export interface RuleRef {
  /** Null for a VPC rule. */
  policy: string | null;
  name: string;
  priority: number;
  action: string;
}

/** A rule of any kind, ready to evaluate. */
export interface Clause {
  ref: RuleRef;
  /** Of a policy's rule. */
  id?: string;
  /** `goto_next` skips the rest of its layer. */
  layer: number;
  direction: 'INGRESS' | 'EGRESS';
  /** Tags and service accounts; none means every instance. */
  targets: string[];
  peerIdentities: string[];
  /** What it surely matches. */
  box: Box;
  /** What it may match, and why we cannot tell. Without `understood`, it might match all of that. */
  doubt?: { box: Box; reason: string; understood: boolean; hidden: string[] };
}

type Matcher = Pick<PolicyRule, 'direction' | 'sourceRanges' | 'destinationRanges' | 'traffic'>;

/** The values that do not parse and the fields that are not known, each as a phrase. */
export function partsNotUnderstood(
  { sourceRanges, destinationRanges, traffic }: Matcher,
  unknownFields: string[],
): string[] {
  const values = [
    ...[...sourceRanges, ...destinationRanges].filter((range) => !parseRange(range) && !isSymbol(range)),
    ...traffic.filter((entry) => !parseTraffic(entry)),
  ];
  return [
    ...values.map((value) => `the value "${value}"`),
    ...unknownFields.map((path) => `the field ${path}`),
  ];
}

function isAboutTraffic(path: string): boolean {
  return /^(allowed|denied|match\.layer4Configs)\b/.test(path);
}

/** Countries and threat lists are made of public addresses, so they hold no VM's or pod's. */
function widestPeers(stated: SpanSet, hiddenPeers: string[]): SpanSet {
  if (!hiddenPeers.length) return stated.length ? stated : allAddresses;
  const arePublic = hiddenPeers.every((peer) => /^(country|threat list)/.test(peer));
  return arePublic ? union([...stated, ...publicPart(allAddresses)]) : allAddresses;
}

/** An address that a plan reserves is one that nothing has today, so one from the block that is never assigned stands in. */
function withStandIns(ranges: string[]): string[] {
  const standIn = (symbol: string): string =>
    [240, ...(symbol.slice(-6).match(/../g) ?? []).map((byte) => parseInt(byte, 16))].join('.');
  return ranges.map((range) => (isSymbol(range) ? standIn(range) : range));
}

function matchOf(
  given: Matcher,
  unknownFields: string[],
  hiddenPeers: string[] = [],
  hiddenLimits: string[] = [],
): Pick<Clause, 'box' | 'doubt'> {
  const rule = {
    ...given,
    sourceRanges: withStandIns(given.sourceRanges),
    destinationRanges: withStandIns(given.destinationRanges),
  };
  const [peers, local] =
    rule.direction === 'INGRESS'
      ? [rule.sourceRanges, rule.destinationRanges]
      : [rule.destinationRanges, rule.sourceRanges];
  const box: Box = [
    addressSet(peers),
    local.length ? addressSet(local) : allAddresses,
    trafficSet(rule.traffic),
  ];
  const reasons = [...hiddenPeers, ...hiddenLimits, ...partsNotUnderstood(rule, unknownFields)];
  if (!reasons.length) return { box };
  const widest: Box = [
    unknownFields.length || !peers.every(parseRange) ? allAddresses : widestPeers(box[0], hiddenPeers),
    local.every(parseRange) ? box[1] : allAddresses,
    rule.traffic.every(parseTraffic) && !unknownFields.some(isAboutTraffic) ? box[2] : [allTraffic],
  ];
  return {
    // An unknown field may narrow a rule as well as widen it.
    box: hiddenLimits.length || unknownFields.length ? [[], [], []] : box,
    doubt: {
      box: widest,
      reason: `Plumbline cannot evaluate ${listOf(reasons)}`,
      understood: !unknownFields.length,
      hidden: [...hiddenPeers, ...hiddenLimits],
    },
  };
}

/** A disabled rule still gets a clause from this, though no evaluation includes it. */
export const vpcClause = perObject((rule: FirewallRule): Clause => {
  const { name, priority, action, direction } = rule;
  const peerIdentities = [...rule.sourceTags, ...rule.sourceServiceAccounts];
  return {
    ref: { policy: null, name, priority, action },
    layer: -1,
    direction,
    targets: targetsOf(rule),
    peerIdentities,
    ...matchOf(rule, unknownFieldsOf(rule)),
  };
});

export function inVpcOrder(a: Omit<RuleRef, 'policy'>, b: Omit<RuleRef, 'policy'>): number {
  return a.priority - b.priority || Number(b.action === 'deny') - Number(a.action === 'deny');
}

export const knownTypes = /^(HIERARCHY|NETWORK(_REGIONAL)?|SYSTEM(_GLOBAL|_REGIONAL)?)$/;

export function policyClause(policy: FirewallPolicy, rule: PolicyRule, layer = 0): Clause {
  const { priority, action, direction } = rule;
  const unknownFields = [
    ...Object.keys(policy.unmodelled ?? {}),
    ...(knownTypes.test(policy.type) ? [] : [`type (${policy.type})`]),
    ...Object.keys(rule.unmodelled ?? {}),
  ];
  return {
    ref: { policy: policy.name, name: `rule ${priority}`, priority, action },
    id: `${policy.type} ${policy.name} ${priority} ${action}`,
    layer,
    direction,
    targets: rule.targetServiceAccounts,
    peerIdentities: [],
    ...matchOf(rule, unknownFields, rule.hiddenPeers, rule.hiddenLimits),
  };
}

export function refWords({ policy, name, priority }: RuleRef): string {
  return policy ? `${policy}'s policy ${name}` : `${name} at ${priority}`;
}

import { firewallPolicyKind } from '@/lib/areas/firewall/kinds/firewall-policy';
import { policyHitsKind } from '@/lib/areas/firewall/kinds/policy-hits';
import { type AttachedPolicy, hostOf } from '@/lib/areas/firewall/model/attached-policy';
import { whyPolicyRuleUnmeasured } from '@/lib/areas/firewall/model/needs';
import { appliesToNetwork } from '@/lib/areas/firewall/model/order';
import type { EffectivePolicies } from '@/lib/areas/firewall/model/policy';
import { policyRuleName } from '@/lib/areas/firewall/model/policy-names';
import type { PolicyRule } from '@/lib/areas/firewall/model/policy-rule';
import { mayServeCloudRun, type PolicyMeasurement } from '@/lib/areas/firewall/model/usage';
import { type Estate, type Outcome, stateOf } from '@/lib/core/estate';
import type { Placement } from '@/lib/core/node';
import { auditLogKind } from '@/lib/core/walk-kinds';
import { contentHash } from '@/lib/util/hash';
import { once } from '@/lib/util/memoize';
import { hour } from '@/lib/util/time';
import { countingIn } from './insights';
import { type Stretch, stretchesOf } from './stretches';

/** What must be known beyond the policy's own projects before a quiet rule counts as unused. */
interface PolicyCoverage {
  /** The projects whose networks have the policy. */
  hosts: Placement[];
  /** Whose logs may hold its edits. */
  logOwners(): Promise<string[]>;
  /** Other places to which it may apply. */
  unseen(): Promise<string[]>;
}

/** A poll reads logs and policies side by side, so the log's reading may be the earlier by this much. */
const readTogether = hour;

/** The time for which all these logs are whole. */
async function commonLog(estate: Estate, owners: string[]): Promise<Outcome | undefined> {
  const logs = await Promise.all(owners.map((owner) => estate.outcome(owner, auditLogKind)));
  if (!logs.length || logs.some((log) => !log?.coveredFrom || !log.cursor)) return undefined;
  return {
    state: 'ok',
    coveredFrom: Math.max(...logs.map((log) => log?.coveredFrom ?? 0)),
    cursor: Math.min(...logs.map((log) => log?.cursor ?? 0)) + readTogether,
  };
}

/** An edit that alters this starts a rule's count anew. */
function measuredAs({ policies }: EffectivePolicies, resource: string, priority: number): string | undefined {
  const rule = policies
    .find((policy) => policy.resource === resource)
    ?.rules.find((each) => each.priority === priority);
  if (!rule || whyPolicyRuleUnmeasured(rule)) return undefined;
  return contentHash({ ...rule, details: { ...rule.details, description: '', ruleName: '' } });
}

/** The project that has been watched the longest. What it shows of a policy's past holds for the others. */
export async function longestWatched(estate: Estate, hosts: Placement[]): Promise<Placement | undefined> {
  const logs = await Promise.all(hosts.map(({ name }) => estate.outcome(name, auditLogKind)));
  const starts = logs.map((log) => log?.coveredFrom ?? Infinity);
  return hosts[starts.indexOf(Math.min(...starts))];
}

/** Each rule's hits in all the projects that it applies to, by priority. */
export async function policyUsageOf(
  estate: Estate,
  policy: AttachedPolicy,
  scope: PolicyCoverage,
  now: number,
): Promise<Map<number, PolicyMeasurement>> {
  const countsIn = once(async ({ name, projectId }: Placement) => {
    const [hitsOf, ...states] = await Promise.all([
      estate.countedDays(name, policyHitsKind, now),
      stateOf(estate, name, policyHitsKind),
      stateOf(estate, name, firewallPolicyKind),
    ]);
    const unread = states.some((state) => state !== 'ok');
    return { hitsOf, gaps: unread ? [`the hit counts of ${projectId} could not be read`] : [] };
  });
  const insightsIn = once(async (host: Placement) => {
    const { hitsOf, gaps } = await countsIn(host);
    const { insights, uncounted } = await countingIn(estate, host.name, hitsOf());
    return {
      since: insights?.since,
      gaps: uncounted && !gaps.length ? [`${uncounted} in ${host.projectId}`] : [],
    };
  });
  const beyond = once(() =>
    Promise.all([scope.unseen(), scope.logOwners().then((owners) => commonLog(estate, owners))]),
  );

  async function stretchOf(
    rule: PolicyRule,
    hosts: Placement[],
    log?: Outcome,
  ): Promise<Stretch | undefined> {
    const { name = '' } = (await longestWatched(estate, hosts)) ?? {};
    const [history, edits] = await Promise.all([
      estate.history(name, firewallPolicyKind),
      estate.lastEdits(name, firewallPolicyKind),
    ]);
    const stretches = stretchesOf(
      history,
      (body) => measuredAs(body, policy.resource, rule.priority),
      edits,
      log,
    );
    // A network that is new has seen no edit, which does not undo what another saw.
    const all = [...stretches.values()];
    return all.length
      ? {
          since: Math.min(...all.map(({ since }) => since)),
          restartedAt: Math.max(...all.map((each) => each.restartedAt)),
        }
      : undefined;
  }

  async function measure(rule: PolicyRule): Promise<PolicyMeasurement> {
    const unmeasured = whyPolicyRuleUnmeasured(rule);
    if (unmeasured) return { unmeasured };
    const projects = new Set(
      policy.attachments.filter(({ network }) => appliesToNetwork(rule, network)).map(hostOf),
    );
    const hosts = scope.hosts.filter(({ projectId }) => projects.has(projectId ?? ''));
    if (!hosts.length) return { unmeasured: 'no network that it targets could be seen', doubtful: true };

    const counts = await Promise.all(hosts.map(countsIn));
    const counted = counts.map(({ hitsOf }) => hitsOf(policyRuleName(policy.resource, rule.priority)));
    const hasHits = counted.some(({ isRecent }) => isRecent);
    const lastHit = Math.max(...counted.map(({ last }) => last ?? 0)) || null;
    const unread = counts.flatMap(({ gaps }) => gaps);
    if (hasHits) return { usage: { hasHits, lastHit, loggedSince: null }, gaps: unread };
    if (rule.direction === 'EGRESS') return mayServeCloudRun;

    const [counting, [unseen, log]] = await Promise.all([
      Promise.all(hosts.map(insightsIn)),
      beyond(undefined),
    ]);
    const stretch = await stretchOf(rule, hosts, log);
    const gaps = [...unread, ...counting.flatMap((each) => each.gaps), ...unseen];
    const loggedSince = Math.max(stretch?.since ?? now, ...counting.map(({ since }) => since ?? now));
    return {
      usage: {
        hasHits,
        lastHit,
        loggedSince: gaps.length ? null : loggedSince,
        restartedAt: stretch?.restartedAt,
      },
      gaps,
    };
  }

  return new Map(
    await Promise.all(policy.rules.map(async (rule) => [rule.priority, await measure(rule)] as const)),
  );
}

import { mixedRuleOwnership } from '@/lib/areas/armor/checks/mixed-rule-ownership';
import { armorPolicyKind } from '@/lib/areas/armor/kinds/armor-policy';
import { backendKind } from '@/lib/areas/armor/kinds/backend';
import { type Backend, isGuardedBy, policyEffects } from '@/lib/areas/armor/model/backend';
import { diffPolicies } from '@/lib/areas/armor/model/diff';
import type { ArmorPolicy } from '@/lib/areas/armor/model/policy';
import { denyingAll } from '@/lib/areas/armor/model/shadow';
import { contentsOf, type Estate } from '@/lib/core/estate';
import { lastSegment, pathInProject, projectOf } from '@/lib/core/names';
import { neverRead, type Placement, publicName } from '@/lib/core/node';
import { type AreaReview, differencesOf, type Meaning } from '@/lib/core/plan-rules';
import type { Remark } from '@/lib/core/remarks';
import type { Difference, Outlook, PlanFinding } from '@/lib/core/resource-type';
import { sortedSet } from '@/lib/util/sets';
import { listOf, plural } from '@/lib/util/words';
import type { PlannedPolicy } from './planned-policies';
import { policiesOfPlan } from './policy-types';
import { judgePolicy } from './review-findings';

// A Cloud Armor change harms only where a live backend's requests are treated differently.

interface Summary {
  address: string;
  resource: string;
  real: boolean;
  summary: string;
}

/** The backends that are live and that the policy guards afterwards. Undefined where that cannot be seen. */
async function guardedBy(
  outlook: Outlook,
  node: Placement,
  planned: PlannedPolicy,
): Promise<string[] | undefined> {
  const live = await contentsOf(outlook.before, node.name, backendKind);
  const wasLive = new Set(live.documents.map(({ resource }) => resource));
  const guarded = (await outlook.after.documents(node.name, backendKind)).filter(
    ({ resource, body }) => wasLive.has(resource) && isGuardedBy(body, planned.resource),
  );
  // Edge policies also guard Media CDN, and network policies target pools, which are not read.
  const mayGuardMore =
    live.state === 'unreadable' || (planned.before?.type ?? 'CLOUD_ARMOR') !== 'CLOUD_ARMOR';
  return !guarded.length && planned.before && mayGuardMore ? undefined : guarded.map(({ body }) => body.name);
}

/** A URL map, which is not read, may send live requests to a new backend. */
async function shutsNewBackend(
  { after }: Outlook,
  node: Placement,
  resource: string,
  policy: ArmorPolicy | undefined,
): Promise<boolean> {
  if (!policy || policy.rules.some(({ unknown }) => unknown) || !denyingAll(policy)) return false;
  return (await after.documents(node.name, backendKind)).some(({ body }) => isGuardedBy(body, resource));
}

function realChanges(before: ArmorPolicy | undefined, after: ArmorPolicy | undefined): string[] {
  if (!before || !after) return before ? ['deleted'] : [];
  return diffPolicies(before, after).changes.flatMap(({ real, text }) => (real ? text : []));
}

function whyUndecided({ after, unknown, replaced }: PlannedPolicy): Omit<Remark, 'address'> | undefined {
  const pending = sortedSet([...unknown, ...(after?.rules ?? []).flatMap((rule) => rule.unknown ?? [])]);
  if (pending.length) return { code: 'unknown-value', reason: `${listOf(pending)} unknown until apply` };
  return replaced
    ? { code: 'apply-fails', reason: 'Google refuses to delete a policy that is in use' }
    : undefined;
}

async function policyOn(estate: Estate, node: Placement, link: string): Promise<ArmorPolicy | undefined> {
  const path = link.replace(/^projects\/[^/]+/, '');
  return (await estate.documents(node.name, armorPolicyKind)).find(({ resource }) => resource.endsWith(path))
    ?.body;
}

/** How a live backend's requests fare under the policies that it is given. Losing one is critical by itself. */
async function attachmentHarms(
  outlook: Outlook,
  { node, before, after }: Difference<Backend>,
): Promise<string[]> {
  const harms: string[] = [];
  for (const field of ['securityPolicy', 'edgeSecurityPolicy'] as const) {
    if (!before || !after || before[field] === after[field]) continue;
    const name = lastSegment(after[field] || before[field]);
    const next = after[field] ? await policyOn(outlook.after, node, after[field]) : undefined;
    const former = before[field] ? await policyOn(outlook.before, node, before[field]) : undefined;
    const refusing = next?.rules.filter(
      ({ action, preview, unknown }) => unknown ?? (action !== 'allow' && !preview),
    );
    if (!after[field]) harms.push(`${name} no longer guards it`);
    else if (!next || (before[field] && !former))
      harms.push(`${name} now guards it, and its rules are not known`);
    else if (former)
      harms.push(
        ...realChanges(former, { ...next, name: former.name }).map((text) => `under ${name}, ${text}`),
      );
    else if (refusing?.length)
      harms.push(`${name} now guards it, and ${plural(refusing.length, 'rule')} may refuse requests`);
  }
  return harms;
}

/** For a backend whose requests fare as they did. Its other edits, and its findings, count as ever. */
function idleAttachments({ resource, before, after }: Difference<Backend>): Meaning[] {
  const texts = before && after ? policyEffects(before, after).map(({ text }) => text) : [];
  if (!texts.length) return [];
  const standsFor: Meaning['standsFor'] = ({ text }) => texts.includes(text);
  return [
    {
      resource,
      text: 'leaves Cloud Armor treating its requests as before',
      keys: [],
      standsFor,
      isHarmless: true,
    },
  ];
}

function quietWords(edited: number, unjudged: number): string {
  if (unjudged) return `${unjudged} of the plan's Cloud Armor policies could not be judged.`;
  return edited ? 'No live request would be treated differently.' : 'No Cloud Armor policy is edited.';
}

export async function reviewArmor(outlook: Outlook): Promise<AreaReview> {
  const differences = new Map(differencesOf(outlook, armorPolicyKind).map((each) => [each.resource, each]));
  const harms = new Map<string, string>();
  const unused: string[] = [];
  const meanings: Meaning[] = [];
  const remarks: Remark[] = [];
  const findings: PlanFinding[] = [];
  const summaries: Summary[] = [];

  const edited = policiesOfPlan(outlook.planned).all.filter(({ touched }) => touched);
  for (const planned of edited) {
    const { address, sources = [], sensitive } = planned;
    const project = `projects/${projectOf(planned.resource) ?? ''}`;
    const node = (await outlook.after.node(project)) ?? neverRead(project);
    // The plan may name the project by its number.
    const resource = `${publicName(node)}/${pathInProject(planned.resource)}`;
    const violations =
      judgePolicy(planned).find(({ check }) => check === mixedRuleOwnership)?.violations ?? [];
    for (const violation of violations)
      findings.push({ check: mixedRuleOwnership, violation, node, sources, isSensitive: sensitive });
    if (sources.some(outlook.isUndecided)) continue;

    const guarded = await guardedBy(outlook, node, planned);
    const isUsed = guarded?.length !== 0;
    const { before, after } = differences.get(resource) ?? {};
    const real = realChanges(before, after);
    const undecided = isUsed ? whyUndecided(planned) : undefined;
    const told = sensitive && real.length ? 'values that Terraform marks sensitive change' : listOf(real, 3);
    if (undecided) remarks.push({ address, ...undecided });
    else if (!isUsed && !(await shutsNewBackend(outlook, node, resource, after))) unused.push(resource);
    else if (isUsed && real.length)
      harms.set(
        resource,
        `Cloud Armor policy ${lastSegment(resource)} treats requests${guarded ? ` to ${listOf(guarded)}` : ''} differently: ${told}`,
      );
    const summary = isUsed ? told || 'every request is treated as before' : 'it guards no live backend';
    summaries.push({ address, resource, real: isUsed && (real.length > 0 || Boolean(undecided)), summary });
  }

  const unjudged = edited.length - summaries.length;

  for (const difference of differencesOf(outlook, backendKind)) {
    const { resource, sources } = difference;
    const own = await attachmentHarms(outlook, difference);
    const summary = `The live backend ${lastSegment(resource)}: ${listOf(own, 3)}`;
    if (own.length) harms.set(resource, summary);
    if (own.length)
      summaries.push({ address: sources[0]?.address ?? resource, resource, real: true, summary });
    else meanings.push(...idleAttachments(difference));
  }

  const real = summaries.filter((each) => each.real).length;
  const verdict = real
    ? `${plural(real, 'real change')} to Cloud Armor.`
    : quietWords(edited.length, unjudged);
  return {
    findings,
    remarks,
    harms,
    unused,
    meanings,
    fields: { armor: { realChange: real > 0, verdict, policies: summaries } },
  };
}

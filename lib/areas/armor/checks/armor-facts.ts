import { armorPolicyKind } from '@/lib/areas/armor/kinds/armor-policy';
import { backendKind } from '@/lib/areas/armor/kinds/backend';
import { contentsOf } from '@/lib/core/estate';
import type { Facts } from '@/lib/core/facts';
import { unbrokenSince } from '@/lib/core/unbroken-since';
import type { Stored, Verdict, Violation } from '@/lib/core/check';
import type { Resolution } from '@/lib/core/lifecycle';
import { type Backend, isGuarded, needsPolicy } from '@/lib/areas/armor/model/backend';
import type { ArmorPolicy, ArmorRule } from '@/lib/areas/armor/model/policy';
import { contentHash } from '@/lib/util/hash';
import { shellWord } from '@/lib/util/quote';

export interface PolicyFacts {
  project: string;
  policies: { resource: string; body: ArmorPolicy }[];
  policiesFresh: boolean;
}

export interface ArmorFacts extends PolicyFacts {
  backends: { resource: string; body: Backend }[];
  backendsFresh: boolean;
  /** They were read, now or earlier. */
  backendsKnown: boolean;
  /** The backends that lack a guard, and once had a policy or IAP. */
  onceGuarded?: Set<string>;
  /** By policy resource, a space, and `previewTrait`. */
  previewSince: Map<string, number>;
  now: number;
}

/** Renumbering a rule does not restart its time in preview. */
export function previewTrait({ match, networkMatch }: ArmorRule): string {
  return contentHash([match, networkMatch]);
}

function previewTraits({ rules }: ArmorPolicy): string[] {
  return rules.filter(({ preview }) => preview).map(previewTrait);
}

export const armorFacts: Facts<ArmorFacts> = {
  name: 'armor',
  about: 'project',
  reads: { node: [armorPolicyKind, backendKind] },
  async gather(estate, { node, now }) {
    const [policies, backends] = await Promise.all([
      contentsOf(estate, node.name, armorPolicyKind),
      contentsOf(estate, node.name, backendKind),
    ]);
    const hasPreviews = policies.documents.some(({ body }) => body.rules.some(({ preview }) => preview));
    const former = backends.documents.some(({ body }) => needsPolicy(body))
      ? (await estate.history(node.name, backendKind)).versions
      : [];
    return {
      project: node.projectId ?? '',
      policies: policies.documents,
      policiesFresh: policies.state !== 'unreadable',
      backends: backends.documents,
      backendsFresh: backends.state !== 'unreadable',
      backendsKnown: backends.state !== 'unreadable' || backends.documents.length > 0,
      onceGuarded: new Set(former.flatMap(({ resource, body }) => (isGuarded(body) ? resource : []))),
      previewSince: hasPreviews
        ? unbrokenSince(await estate.history(node.name, armorPolicyKind), previewTraits)
        : new Map(),
      now,
    };
  },
};

export interface Place {
  project: string;
  name: string;
  region: string;
}

export function placeOf({ project }: PolicyFacts, { name, region }: { name: string; region: string }): Place {
  return { project, name, region };
}

export function placeFlags({ project, region }: Place): string {
  return `--project=${shellWord(project || 'PROJECT')}${region && ` --region=${shellWord(region)}`}`;
}

/** Violations that stand only while their inputs are fresh. */
export function whileFresh<Evidence>(fresh: boolean, violations: Violation<Evidence>[]): Verdict<Evidence> {
  return fresh ? { violations } : { violations: [], unknown: 'all' };
}

/** A rule's finding is keyed by its priority, so a renumbered rule's ends as another opens in the same policy. */
export function fixedUnlessRenumbered(
  _: unknown,
  { resource }: Stored<unknown>,
  opening: Violation<unknown>[],
): Resolution {
  return opening.some((other) => other.resource === resource) ? 'superseded' : 'fixed';
}

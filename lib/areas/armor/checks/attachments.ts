import { isGuardedBy } from '@/lib/areas/armor/model/backend';
import { denyingAll } from '@/lib/areas/armor/model/shadow';
import { once } from '@/lib/util/memoize';
import type { ArmorFacts } from './armor-facts';

export function unusedPolicies({ policies, backends }: ArmorFacts): ArmorFacts['policies'] {
  return policies.filter(({ resource }) => !backends.some(({ body }) => isGuardedBy(body, resource)));
}

/** By region, the name of the one policy that guards nothing and could: most likely it was meant for the backends there. */
export function sparePolicies(facts: ArmorFacts): (region: string) => string | undefined {
  let unused: ArmorFacts['policies'] | undefined;
  return once((region: string) => {
    const [spare, ...others] = (unused ??= unusedPolicies(facts)).filter(
      ({ body }) => body.type === 'CLOUD_ARMOR' && body.region === region && !denyingAll(body),
    );
    return others.length ? undefined : spare?.body.name;
  });
}

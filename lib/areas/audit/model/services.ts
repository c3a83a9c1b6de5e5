import * as z from 'zod';
import { when } from '@/lib/core/effects';
import type { Model } from '@/lib/core/model';
import { lastSegment } from '@/lib/core/names';
import { sortedSet, without } from '@/lib/util/sets';
import * as wire from '@/lib/core/wire';
import { listOf } from '@/lib/util/words';

const wireServices = z.object({ services: wire.list(z.object({ name: wire.name, state: wire.text })) });

export interface EnabledServices {
  enabled: string[];
}

export const servicesModel: Model<EnabledServices> = {
  parse: (body) => {
    const enabled = wireServices.parse(body).services.filter(({ state }) => state !== 'DISABLED');
    return { enabled: sortedSet(enabled.map(({ name }) => lastSegment(name))) };
  },
  label: () => 'APIs',
  isShared: true,
  subjects: (before, after) => [
    ...without(after.enabled, before.enabled),
    ...without(before.enabled, after.enabled),
  ],
  mergePartial: (known, seen) => ({ enabled: sortedSet([...known.enabled, ...seen.enabled]) }),
  updated: (before, after) => {
    const [enabled, disabled] = [
      without(after.enabled, before.enabled),
      without(before.enabled, after.enabled),
    ];
    return [
      ...when(enabled.length > 0, 'low', `${listOf(enabled)} enabled`),
      ...when(disabled.length > 0, 'low', `${listOf(disabled)} disabled`),
    ];
  },
};

export interface AuditableServices {
  services: string[];
}

/** Google's list grows without anyone's doing, so it is kept in history but is never drift. */
export const auditableServicesModel: Model<AuditableServices> = {
  parse: (body) => {
    const { services } = wireServices.parse(body);
    // An empty list would excuse every API from auditing.
    if (!services.length) throw new Error('Google listed no auditable service');
    return { services: sortedSet(services.map(({ name }) => name)) };
  },
  label: () => 'Auditable services',
  created: () => [],
  deleted: () => [],
  updated: () => [],
};

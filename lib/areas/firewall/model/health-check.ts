import * as z from 'zod';
import { valueEffect } from '@/lib/core/effects';
import { type Model, readOnDemand } from '@/lib/core/model';
import { locationPath } from '@/lib/core/names';
import * as wire from '@/lib/core/wire';

export interface HealthCheck {
  name: string;
  region: string;
  /** The TCP port that it probes. Null where it does not say in a way that we know. */
  port: number | 'serving' | null;
}

const probe = z.object({ port: wire.integer, portSpecification: wire.text, portName: wire.text });

const wireHealthCheck = z.looseObject({ name: wire.name, region: wire.shortName });

function portOf({ port, portSpecification, portName }: z.output<typeof probe>): HealthCheck['port'] {
  if (portSpecification === 'USE_SERVING_PORT') return 'serving';
  const isFixed = portSpecification ? portSpecification === 'USE_FIXED_PORT' : !portName;
  return (isFixed && port) || null;
}

function parseHealthCheck(body: unknown): HealthCheck {
  const { name, region, ...fields } = wireHealthCheck.parse(body);
  const [, settings] = Object.entries(fields).find(([key, set]) => key.endsWith('HealthCheck') && set) ?? [];
  return { name, region, port: settings ? portOf(probe.parse(settings)) : null };
}

export const healthCheckModel = {
  ...readOnDemand,
  parse: parseHealthCheck,
  path: ({ region, name }) => `${locationPath(region)}/healthChecks/${name}`,
  label: ({ name }) => `Health check ${name}`,
  updated: (before, after) => valueEffect('port', before.port, after.port, 'low'),
} satisfies Model<HealthCheck>;

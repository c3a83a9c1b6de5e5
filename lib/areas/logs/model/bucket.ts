import * as z from 'zod';
import { valueEffect, when } from '@/lib/core/effects';
import type { Model } from '@/lib/core/model';
import * as wire from '@/lib/core/wire';
import { plural } from '@/lib/util/words';
import { isBuiltIn } from './sink';

const bucketName = /locations\/([^/]+)\/buckets\/([^/]+)$/;

const wireBucket = z
  .object({
    name: z.string().regex(bucketName),
    description: wire.text,
    // Google reads zero as its default.
    retentionDays: wire.integer.transform((days) => days || 30),
    locked: wire.flag,
    lifecycleState: wire.text,
  })
  .transform(({ name, lifecycleState, ...rest }) => {
    const [, location = '', id = ''] = bucketName.exec(name) ?? [];
    // CREATING and UPDATING pass by themselves.
    const state = ['DELETE_REQUESTED', 'FAILED'].includes(lifecycleState) ? lifecycleState : 'ACTIVE';
    return { name: id, location, state, ...rest };
  });

export type Bucket = z.output<typeof wireBucket>;

export function bucketPath({ location, name }: Bucket): string {
  return `locations/${location}/buckets/${name}`;
}

const stateWords: Record<string, string> = { DELETE_REQUESTED: 'scheduled for deletion', FAILED: 'failed' };

export const bucketModel: Model<Bucket> = {
  parse: (bucket) => wireBucket.parse(bucket),
  path: bucketPath,
  label: ({ name }) => `Log bucket ${name}`,
  holdsData: ({ name, state }) => !isBuiltIn(name) && state === 'ACTIVE',
  created: ({ name, retentionDays }) =>
    when(!isBuiltIn(name), 'low', `created, keeping ${plural(retentionDays, 'day')}`),
  deleted: ({ name }) => when(!isBuiltIn(name), 'low', 'deleted'),
  updated: (before, after) => [
    ...when(before.state !== after.state, 'low', stateWords[after.state] ?? 'restored'),
    ...valueEffect('days of retention', before.retentionDays, after.retentionDays, 'low'),
    ...when(before.locked !== after.locked, 'low', after.locked ? 'locked' : 'no longer locked'),
    ...valueEffect('description', before.description, after.description, 'info'),
  ],
};

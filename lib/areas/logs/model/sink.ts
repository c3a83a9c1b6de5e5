import * as z from 'zod';
import { valueEffect, when } from '@/lib/core/effects';
import { type Effect, type Model, readOnDemand } from '@/lib/core/model';
import { destinationName, lastSegment, relativeName } from '@/lib/core/names';
import { needing } from '@/lib/core/needs';
import * as wire from '@/lib/core/wire';
import { sortedBy, sortedSet } from '@/lib/util/sets';
import { destinationOf } from './destination';
import { canonicalFilter } from './filter-canonical';
import { writerNeedOf } from './writer';

const filter = wire.text.transform((text) => canonicalFilter(text));

const wireSink = z.object({
  name: wire.name.transform(lastSegment),
  description: wire.text,
  destination: wire.name,
  filter,
  exclusions: wire
    .list(z.object({ name: wire.name, filter, disabled: wire.flag }))
    .transform((exclusions) => sortedBy(exclusions, ({ name }) => name)),
  disabled: wire.flag,
  includeChildren: wire.flag,
  interceptChildren: wire.flag,
  writerIdentity: wire.text,
});

export type Sink = z.output<typeof wireSink>;

/** The sinks and buckets that Google makes, and nobody can delete. */
export function isBuiltIn(name: string): boolean {
  return name === '_Default' || name === '_Required';
}

function exclusionEffects(before: Sink, after: Sink): Effect[] {
  return sortedSet([...before.exclusions, ...after.exclusions].map(({ name }) => name)).flatMap((name) => {
    const [was, is] = [before, after].map(({ exclusions }) => exclusions.find((each) => each.name === name));
    if (!was || !is) return when(true, 'low', `exclusion ${name} ${is ? `added: ${is.filter}` : 'removed'}`);
    return [
      ...when(
        was.disabled !== is.disabled,
        'low',
        `exclusion ${name} ${is.disabled ? 'disabled' : 'enabled'}`,
      ),
      ...valueEffect(`exclusion ${name}`, was.filter, is.filter, 'low'),
    ];
  });
}

function turned(before: boolean, after: boolean, what: string): Effect[] {
  return when(before !== after, 'low', `${after ? 'now' : 'no longer'} ${what}`);
}

/** The name of the log bucket, project, topic, dataset or bucket. */
function destinationResource(destination: string): string | undefined {
  const { type } = destinationOf(destination);
  return type === 'bucket' ? relativeName(destination) : writerNeedOf(destination)?.on;
}

/** Its effects are all slight. What a change loses turns on other sinks too, and is weighed apart. */
export const sinkModel: Model<Sink> = {
  parse: (sink) => wireSink.parse(sink),
  path: ({ name }) => `sinks/${name}`,
  label: ({ name }) => `Log sink ${name}`,
  declared: (sink) => ({ ...sink, writerIdentity: undefined }),
  references({ destination }) {
    const need = writerNeedOf(destination);
    return need ? [destinationName(need.owner ?? need.on)] : [];
  },
  needs: ({ destination, disabled }) =>
    needing('sends logs to it', [!disabled && destinationResource(destination)]),
  // A source that begins or ceases to list the built-in ones has changed nothing.
  created: ({ name, destination }) => when(!isBuiltIn(name), 'low', `created, sending to ${destination}`),
  deleted: ({ name }) => when(!isBuiltIn(name), 'low', 'deleted'),
  updated: (before, after) => [
    ...when(before.disabled !== after.disabled, 'low', after.disabled ? 'disabled' : 'enabled'),
    ...valueEffect('destination', before.destination, after.destination, 'low'),
    ...valueEffect('filter', before.filter, after.filter, 'low'),
    ...exclusionEffects(before, after),
    ...turned(before.includeChildren, after.includeChildren, 'takes the logs of all beneath it'),
    ...turned(before.interceptChildren, after.interceptChildren, 'intercepts what it takes'),
    ...valueEffect('writer', before.writerIdentity, after.writerIdentity, 'low'),
    ...valueEffect('description', before.description, after.description, 'info'),
  ],
};

const wireSinkError = z.object({ sink: wire.name.transform(lastSegment), code: wire.text });

/** Google has lately failed to deliver for a sink. */
export type SinkError = z.output<typeof wireSinkError>;

export const sinkErrorModel: Model<SinkError> = {
  parse: (error) => wireSinkError.parse(error),
  path: ({ sink }) => `sinks/${sink}/errors`,
  label: ({ sink }) => `Errors of log sink ${sink}`,
  ...readOnDemand,
  updated: () => [],
};

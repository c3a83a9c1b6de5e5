import { once } from '@/lib/util/memoize';
import { type Bucket, bucketPath } from './bucket';
import { allOf, anyOf, type Condition, not, undecided } from './condition';
import { type Destination, destinationOf } from './destination';
import type { Entries } from './entries';
import type { ends, stops } from './path-terms';
import { type Selection, selectionOf } from './selection';
import { isNone } from './share';
import type { Sink, SinkError } from './sink';
import type { MissingGrant } from './writer';

/** A project, folder or organization. What could not be read of it is left out. */
export interface Place {
  name: string;
  sinks?: Sink[];
  buckets?: Bucket[];
  errors?: SinkError[];
  /** By the name of each sink whose writer provably cannot write. */
  missingGrants?: Map<string, MissingGrant>;
}

export interface Routing {
  /** From the organization down to the project. */
  levels: Place[];
  /** By the name that a sink has for it. One outside the scopes is not here. */
  destinations: Map<string, Place>;
}

interface End {
  end: (typeof ends)[number];
  destination: string;
  retentionDays?: number;
  locked?: boolean;
  missingGrant?: MissingGrant;
}

/** One way that entries go, or would but for its `stop`. */
export interface Path extends End {
  /** A place, where its sinks are unread. */
  sink: string;
  /** The sink that sent them to this one's project. */
  via?: { sink: string; intercepts: boolean };
  takes: Condition;
  stop?: (typeof stops)[number];
  /** Those that leave out some of the entries, or may. */
  exclusions: string[];
  /** Google reports errors for it, or for the sink before it. */
  failing: boolean;
}

/** Where a sink's entries end, unless it sends them to a project that routes them again. */
export function endOf({ destination }: Sink, destinations: Routing['destinations']): End {
  const target = destinationOf(destination);
  if (target.type !== 'bucket')
    return { end: target.type === 'project' ? 'second-project' : target.type, destination };
  const place = destinations.get(target.owner);
  const name = `${place?.name ?? target.owner}/${target.path}`;
  const bucket = place?.buckets?.find((each) => bucketPath(each) === target.path);
  // Every place has buckets, so a list of none proves nothing.
  if (!bucket) return { end: place?.buckets?.length ? 'no-bucket' : 'unknown', destination: name };
  if (bucket.state !== 'ACTIVE')
    return { end: bucket.state === 'FAILED' ? 'unknown' : 'deleted-bucket', destination: name };
  return { end: 'bucket', destination: name, retentionDays: bucket.retentionDays, locked: bucket.locked };
}

/** A grant would not help a sink whose bucket is gone. */
function endIn(place: Place, sink: Sink, destinations: Routing['destinations']): End {
  const end = endOf(sink, destinations);
  const missingGrant = place.missingGrants?.get(sink.name);
  if (!missingGrant || end.end === 'no-bucket' || end.end === 'deleted-bucket') return end;
  return { end: 'refused', destination: end.destination, missingGrant };
}

/** What holds of a sink whatever the entries. */
interface Outlet {
  name: string;
  target: Destination;
  end: End;
  failing: boolean;
}

const outletsOf = once(
  ({ destinations }: Routing) =>
    once((place: Place) =>
      once((sink: Sink): Outlet => ({
        name: `${place.name}/sinks/${sink.name}`,
        target: destinationOf(sink.destination),
        end: endIn(place, sink, destinations),
        failing: Boolean(place.errors?.some((error) => error.sink === sink.name)),
      })),
    ),
  new WeakMap(),
);

function stopOf({ disabled }: Sink, { matched, selected }: Selection, takes: Condition): Path['stop'] {
  if (disabled) return 'disabled';
  if (!isNone(takes)) return undefined;
  if (isNone(matched)) return 'filtered';
  return isNone(selected) ? 'excluded' : 'intercepted';
}

interface Arrival {
  arriving: Condition;
  via?: Path['via'];
  failing: boolean;
}

/** Every path of a project's entries, as Google's router would take them. */
export function route(routing: Routing, entries: Entries): Path[] {
  const { levels, destinations } = routing;
  const outletsIn = outletsOf(routing);
  const paths: Path[] = [];

  function unread(name: string, { arriving, via, failing }: Arrival): Condition {
    const taken = undecided(`the sinks of ${name}`);
    const takes = allOf([arriving, taken]);
    if (takes)
      paths.push({ sink: name, via, takes, end: 'unknown', destination: '', exclusions: [], failing });
    return taken;
  }

  /** Gives what the sink withholds from the levels below. */
  function offer(place: Place, sink: Sink, arrival: Arrival): Condition {
    const selection = selectionOf(sink, entries);
    const { matched, selected, exclusions } = selection;
    // A sink for other logs is no part of the picture, but _Default is where one would look.
    if (isNone(matched) && sink.name !== '_Default') return false;
    const takes = allOf([!sink.disabled, selected, arrival.arriving]);
    const stop = stopOf(sink, selection, takes);
    const outlet = outletsIn(place)(sink);
    const { name, target } = outlet;
    const failing = arrival.failing || outlet.failing;
    const intercepts = sink.interceptChildren && sink.includeChildren;

    if (target.type === 'project' && !arrival.via && !stop && !outlet.end.missingGrant) {
      const project = destinations.get(target.owner) ?? { name: target.owner };
      enter(project, { arriving: takes, via: { sink: name, intercepts }, failing });
    } else {
      const { end, destination, retentionDays, locked, missingGrant } = outlet.end;
      const { via } = arrival;
      paths.push({
        sink: name,
        via,
        takes: !stop && takes,
        stop,
        exclusions,
        failing,
        end,
        destination,
        retentionDays,
        locked,
        missingGrant,
      });
    }
    return intercepts && !sink.disabled && selected;
  }

  function enter(project: Place, arrival: Arrival): void {
    // _Required takes no Data Access log, and nothing from another project.
    for (const sink of project.sinks ?? []) if (sink.name !== '_Required') offer(project, sink, arrival);
    // Every project has a _Default sink, which some sources do not list.
    if (!project.sinks?.some(({ name }) => name === '_Default')) unread(project.name, arrival);
  }

  let arriving: Condition = true;
  for (const above of levels.slice(0, -1)) {
    const arrival: Arrival = { arriving, failing: false };
    const withheld = above.sinks
      ? above.sinks.filter((sink) => sink.includeChildren).map((sink) => offer(above, sink, arrival))
      : [unread(above.name, arrival)];
    arriving = allOf([arriving, not(anyOf(withheld))]);
  }
  for (const project of levels.slice(-1)) enter(project, { arriving, failing: false });
  return paths;
}

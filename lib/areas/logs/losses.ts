import type { Consequences, Undoable } from '@/lib/core/area';
import type { Estate } from '@/lib/core/estate';
import type { Subject } from '@/lib/core/facts';
import type { RouteState } from '@/lib/core/log-routes';
import type { Effect } from '@/lib/core/model';
import type { Severity } from '@/lib/core/severity';
import { sharedAnswer } from '@/lib/core/shared-answers';
import { undone } from '@/lib/core/undo';
import { bounded } from '@/lib/util/memoize';
import { groupBy, sortedSet } from '@/lib/util/sets';
import { listOf, plural } from '@/lib/util/words';
import { likenessUnder } from './alike-projects';
import { notRouted } from './checks/not-routed';
import { partlyKept } from './checks/partly-kept';
import { type RouteFacts, routeFacts, type ServiceRoute } from './checks/route-facts';
import { shortRetention } from './checks/short-retention';
import { logBucketKind } from './kinds/log-bucket';
import { logSinkKind } from './kinds/log-sink';
import { idOf } from './model/condition';
import { ownerOf } from './model/destination';
import type { Path } from './model/router';

interface Loss {
  severity: Severity;
  /** The check that tells of the same harm. */
  check?: string;
  /** Follows "Data Access logs of 3 projects". */
  words: string;
}

const isStored = (state: RouteState): boolean => state === 'kept' || state === 'partly-kept';

const isMostlyLost = ({ mostlyLost }: ServiceRoute): boolean => typeof mostlyLost === 'object';

const foundBy = ({ id, severity }: { id: string; severity: Severity }, words: string): Loss => ({
  severity,
  check: id,
  words,
});

function lossOf(earlier: ServiceRoute, now: ServiceRoute): Loss | undefined {
  const { fate: was } = earlier;
  const { fate: is, retentionRule } = now;
  if (now.required && isMostlyLost(now) && !isMostlyLost(earlier) && was.state !== 'dropped')
    return foundBy(partlyKept, 'now lose most of their entries');
  if (was.state === 'dropped' || (was.state === is.state && !isStored(is.state))) return undefined;
  if (is.state === 'dropped')
    return foundBy(notRouted, `are no longer ${was.state === 'exported' ? 'exported' : 'kept'}`);
  if (is.state === 'unknown') return { severity: 'medium', words: 'may no longer be kept' };
  if (!isStored(was.state)) return undefined;
  if (is.state === 'exported') return { severity: 'medium', words: 'are no longer kept, only exported' };
  if (was.state === 'kept' && is.state === 'partly-kept')
    return { severity: 'medium', words: 'are now kept only in part' };
  const [before, after] = [was.retentionDays ?? 0, is.retentionDays ?? 0];
  if (after < before) {
    const words = `are now kept for ${plural(after, 'day')}, down from ${before}`;
    return after < (retentionRule?.days ?? 0)
      ? foundBy(shortRetention, words)
      : { severity: 'medium', words };
  }
  return was.locked && !is.locked ? { severity: 'medium', words: 'are no longer locked' } : undefined;
}

/** A sink may be read before the bucket that was made for it. If there is none, the checks will say so. */
function allowingForNewBucket(route: ServiceRoute): ServiceRoute {
  const awaited = route.paths.some(
    ({ end, takes, sink, destination }) =>
      takes && end === 'no-bucket' && ownerOf(sink) !== ownerOf(destination),
  );
  return awaited && (route.fate.state === 'dropped' || isMostlyLost(route))
    ? { ...route, fate: { ...route.fate, state: 'unknown' }, mostlyLost: 'unknown' }
    : route;
}

/** Sinks decide independently, so a new one takes nothing from the others unless it intercepts. */
async function onlyAddsSink(estate: Estate, { owner, kind, resource, before }: Undoable): Promise<boolean> {
  if (before || kind !== logSinkKind.name) return false;
  const added = (await estate.documents(owner, logSinkKind)).find((sink) => sink.resource === resource);
  // While _Default was not listed, nothing was known of what it takes.
  return added !== undefined && !added.body.interceptChildren && added.body.name !== '_Default';
}

interface ServiceLoss extends Loss {
  service: string;
  /** The sinks and buckets whose changes caused it. */
  causes: string[];
}

const wayOf = ({ via, sink, takes, end, destination, retentionDays, locked }: Path): string =>
  [via?.sink, sink, idOf(takes), end, destination, retentionDays, locked].join();

/** Those on the ways that the log no longer goes. If none of them changed, a sink above takes it from them. */
function causesOf(was: ServiceRoute, is: ServiceRoute, changed: Set<string>): string[] {
  const standing = new Set(is.paths.map(wayOf));
  const changedOn = (paths: Path[]): string[] =>
    paths.flatMap(({ via, sink, destination }) =>
      [via?.sink ?? '', sink, destination].filter((name) => changed.has(name)),
    );
  const broken = changedOn(was.paths.filter((path) => path.takes && !standing.has(wayOf(path))));
  return broken.length ? broken : changedOn(is.paths);
}

/** Routes each project twice, with and without the whole batch, however many sinks that edits. */
function lossFinder(
  estate: Estate,
  batch: Undoable[],
): (subject: Subject) => Promise<(ServiceLoss & { project: string })[]> {
  const former = undone(estate, batch);
  const changed = new Set(batch.map(({ resource }) => resource));
  const byLikeness = bounded<Promise<ServiceLoss[]>>(Infinity);
  async function lossesIn(subject: Subject, is: RouteFacts): Promise<ServiceLoss[]> {
    const was = await routeFacts.gather(former, subject);
    return is.services.flatMap((now, index) => {
      const earlier = was.services[index] ?? now;
      const isRepointed = now.paths.some(({ sink, end }) => end === 'no-bucket' && changed.has(sink));
      const loss = now.switchedOn !== false && lossOf(earlier, isRepointed ? allowingForNewBucket(now) : now);
      return loss ? { ...loss, service: now.service, causes: causesOf(earlier, now, changed) } : [];
    });
  }
  return (subject) =>
    sharedAnswer(former, `log losses ${subject.node.name}`, async () => {
      const is = await routeFacts.gather(estate, subject);
      const losses = await byLikeness(likenessUnder(batch, is), () => lossesIn(subject, is));
      return losses.map((loss) => ({ ...loss, project: subject.node.projectId ?? '' }));
    });
}

/** What a change to a sink or bucket loses. */
export const lostLogs: Consequences = {
  kinds: [logSinkKind, logBucketKind],
  facts: routeFacts,
  async effects(estate, change, subjects, batch): Promise<Effect[]> {
    if (await onlyAddsSink(estate, change)) return [];
    const lossesOf = await sharedAnswer(estate, 'log losses', async () => lossFinder(estate, batch));
    const losses = (await Promise.all(subjects.map(lossesOf)))
      .flat()
      .filter(({ causes }) => !causes.length || causes.includes(change.resource));
    return [...groupBy(losses, ({ check, words }) => `${check} ${words}`).values()].map((group) => {
      const projects = sortedSet(group.map(({ project }) => project));
      return {
        severity: group[0].severity,
        check: group[0].check,
        text: `Data Access logs of ${plural(projects.length, 'project')} ${group[0].words}`,
        example: `${listOf(sortedSet(group.map(({ service }) => service)))} in ${listOf(projects)}`,
      };
    });
  },
};

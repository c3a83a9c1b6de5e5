import {
  billingNote,
  enableEverywhereSteps,
  replacesEntryNote,
  type Wanted,
} from '@/lib/areas/audit/model/fixes';
import { iamPolicyKind } from '@/lib/areas/iam/kinds/iam-policy';
import type { Cause, Description, Grouping, Members, Places } from '@/lib/core/edits';
import type { Estate } from '@/lib/core/estate';
import type { AuditConfig } from '@/lib/core/iam/audit-config';
import { allServices, type LogType, logTypes } from '@/lib/core/log-types';
import { nodeTypeOf } from '@/lib/core/names';
import { type AuditRule, logTypesOf, selects } from '@/lib/core/rules';
import { groupBy, sortedBy, sortedSet, without } from '@/lib/util/sets';
import { listOf, plural } from '@/lib/util/words';

/** Logs that one project lacks, for one service or for allServices. */
export interface Gap {
  project: string;
  missing: LogType[];
  /** Left out where every project needs them for every service. */
  requiredBy?: AuditRule[];
  /** The project's, then its ancestors'. */
  policiesRead: string[];
  ownEntry: AuditConfig;
}

/** Gaps that are alike in all that decides where and how they are closed. */
export function causeOf({ missing, requiredBy, policiesRead, ownEntry }: Gap): unknown {
  return [
    missing,
    requiredBy,
    policiesRead.slice(1),
    requiredBy?.some(({ services }) => services) && ownEntry.service,
  ];
}

interface Placed {
  cause: Cause<Gap>;
  /** Left out for the project itself. */
  place?: string;
  /** The rules that hold for every project there. */
  rules: AuditRule[];
}

/** The highest place at which turning a gap's logs on gives no project more than the rules ask of it. */
function placeOf(cause: Cause<Gap>, places: Places): Placed {
  const { missing, requiredBy = [{ logTypes: missing }], policiesRead } = cause.evidence;
  const candidates = policiesRead.slice(1).map((name): Placed => {
    const place = places.get(name);
    return { cause, place: name, rules: place ? requiredBy.filter((rule) => selects(rule, place)) : [] };
  });
  return (
    candidates.findLast(({ rules }) => !without(missing, logTypesOf(rules)).length) ?? {
      cause,
      rules: requiredBy,
    }
  );
}

/** A log goes under allServices where the rules ask it of every service. */
function wantedBy(gaps: Placed[]): Wanted[] {
  const logs = gaps.flatMap(({ cause: { evidence }, rules }) => {
    const ofAll = logTypesOf(rules.filter(({ services }) => !services));
    return evidence.missing.map((type) => ({
      type,
      service: ofAll.includes(type) ? allServices : evidence.ownEntry.service,
    }));
  });
  const wanted = [...groupBy(logs, ({ service }) => service)].map(([service, group]) => ({
    service,
    types: logTypes.filter((type) => group.some((log) => log.type === type)),
  }));
  return sortedBy(wanted, ({ service }) => (service === allServices ? '' : service));
}

function logWords(wanted: Wanted[]): string {
  const alike = groupBy(wanted, ({ types }) =>
    types.length === logTypes.length ? 'all Data Access' : listOf(types),
  );
  const nameOf = ({ service }: Wanted): string =>
    service === allServices ? 'all services' : service.replace('.googleapis.com', '');
  return [...alike]
    .map(([types, entries]) => `${types} logs for ${listOf(entries.map(nameOf))}`)
    .join(', and ');
}

async function describe(
  all: Placed[],
  { causes, projects, mostSteps }: Members<Gap>,
  estate: Estate,
): Promise<Description> {
  const shown = new Set(causes.map(({ key }) => key));
  const gaps = all.filter(({ cause }) => shown.has(cause.key));
  const containers = sortedSet(gaps.flatMap(({ place }) => place ?? []));
  const names = containers.length ? containers : projects.map((id) => `projects/${id}`);
  const policies = await Promise.all(
    names.slice(0, mostSteps).map(async (name) => {
      const [policy] = await estate.documents((await estate.node(name))?.name ?? name, iamPolicyKind);
      return { name, auditConfigs: policy?.body.auditConfigs ?? [] };
    }),
  );
  const [wanted, [first = '']] = [wantedBy(gaps), names];
  const title = `Turn on ${logWords(wanted)} in ${names.length > 1 ? plural(names.length, nodeTypeOf(first)) : first}`;
  const notes = [
    ...(containers.length
      ? ['Every project beneath inherits this, also those that are made later or are not polled.']
      : []),
    billingNote,
    replacesEntryNote,
    ...(names.length > policies.length
      ? [`The script covers all ${names.length}, and the Terraform the first ${policies.length}.`]
      : []),
  ];
  return {
    title,
    target: names.length > 1 ? null : first,
    fix: { summary: `${title}.`, notes, steps: enableEverywhereSteps(names, policies, wanted) },
  };
}

/** Past this many folders, the same edit in each is one thing to do. */
const mostFoldersApart = 3;

export const groupGaps: Grouping<Gap> = (causes, places) => {
  const placed = causes.map((cause) => placeOf(cause, places));
  // Projects are told apart by their rules, so that no edit carries one project's logs to another.
  const inProjects = groupBy(
    placed.filter(({ place }) => !place),
    ({ rules }) => JSON.stringify(rules),
  );
  const inContainers = groupBy(
    placed.filter(({ place }) => place),
    ({ place = '' }) => place,
  );
  const alike = groupBy(inContainers, ([place, gaps]) => JSON.stringify([nodeTypeOf(place), wantedBy(gaps)]));
  const merged = [...alike].flatMap(([edit, group]): [string, Placed[]][] =>
    group.length > mostFoldersApart ? [[edit, group.flatMap(([, gaps]) => gaps)]] : group,
  );
  return [...merged, ...inProjects].map(([key, gaps]) => ({
    key: `audit ${key}`,
    causes: gaps.map(({ cause }) => cause),
    describe: (members, estate) => describe(gaps, members, estate),
  }));
};

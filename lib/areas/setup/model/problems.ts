import type { Fix } from '@/lib/core/fix';
import { nodeTypeOf } from '@/lib/core/names';
import { isSpared, kindLabel, readKindNamed } from '@/lib/core/registry';
import { type Cause, isRefusal, isSetupFault, type LocatedFailure } from '@/lib/core/reads';
import { isSecondary, notImported } from '@/lib/core/secondary-failure';
import { groupBy, sortedBy, sortedSet } from '@/lib/util/sets';
import { listOf } from '@/lib/util/words';
import { adviceFor } from './advice';
import { causeLabels, type Fault, faultKey, faultOf } from './fault';

export interface AccessProblem {
  /** `setup` is a fault of the quota project or the credentials; `resource` is the resource's own. */
  at: 'setup' | 'resource';
  cause: Cause;
  title: string;
  kinds: string[];
  /** It is only about reads whose failure leaves a project readable. */
  optional: boolean;
  /** Plumbline was never given the permission for some of them. */
  ungranted: boolean;
  /** No read failed: the imported files lack these kinds. */
  notInFiles: boolean;
  resources: string[];
  /** What Google said to one of the calls. */
  message: string;
  fix: Fix;
}

export function faultTitle({ cause, kinds, consumer, disabledApis, reasons, view }: Fault): string {
  if (reasons.includes(notImported))
    return `The imported files lack ${listOf(kinds.map(kindLabel), Infinity)}`;
  if (cause === 'unauthenticated') return "Plumbline's credentials do not work";
  if (view) return `Cannot read the log view ${view}: ${causeLabels[cause]}`;
  if (cause !== 'quota-project') return `Cannot read ${listOf(kinds.map(kindLabel))}: ${causeLabels[cause]}`;
  const project = consumer ? `The quota project ${consumer}` : 'The quota project';
  return disabledApis.length
    ? `${project} has ${listOf(disabledApis)} off`
    : `${project} refuses Plumbline's calls`;
}

/** The highest of the places that failed, where one grant does for all beneath. */
export function highestOf(failures: LocatedFailure[]): string[] {
  const places = new Set(failures.map(({ resource }) => resource));
  const highest = failures.filter(({ ancestors }) => !ancestors?.some((name) => places.has(name)));
  return sortedSet(highest.map(({ resource }) => resource));
}

/** A fallback's permissions are not needed once Asset Inventory can be read, so that is the one thing to ask for. */
function worthMending(failures: LocatedFailure[]): LocatedFailure[] {
  const own = failures.filter((failure) => !isSecondary(failure) || failure.reason === notImported);
  const isInventoryRefused = own.some(
    (failure) =>
      isRefusal(failure) && readKindNamed(failure.kind).requires.api === 'cloudasset.googleapis.com',
  );
  return own.filter(
    (failure) =>
      !(isInventoryRefused && isRefusal(failure) && readKindNamed(failure.kind).requires.isFallback),
  );
}

/** The refusals that come from a permission which Plumbline's role lacks, and not from one project's own settings. */
function lackedByRole(failures: LocatedFailure[]): Set<LocatedFailure> {
  const denied = failures.filter(({ cause, view }) => cause === 'permission-denied' && !view);
  const closed = new Set(
    denied.filter(({ kind }) => readKindNamed(kind).essential).map(({ resource }) => resource),
  );
  const byKind = groupBy(
    denied.filter(({ resource }) => !closed.has(resource)),
    ({ kind }) => kind,
  );
  const isWide = ([first, ...others]: [LocatedFailure, ...LocatedFailure[]]): boolean =>
    others.length > 0 || Boolean(first.ungranted) || nodeTypeOf(first.resource) !== 'project';
  return new Set([...byKind.values()].filter(isWide).flat());
}

/** One problem for each remedy, so that a role missing from 500 projects reads as one thing to do. */
export function groupProblems(all: LocatedFailure[]): AccessProblem[] {
  const failures = worthMending(all);
  const lacked = lackedByRole(failures);
  function remedyOf(failure: LocatedFailure): string {
    if (isSetupFault(failure.cause) || lacked.has(failure)) return failure.cause;
    return `${faultKey(failure)} ${failure.resource}`;
  }
  const perResource = [...groupBy(failures, remedyOf).values()];
  const alike = groupBy(perResource, (group) => faultTitle(faultOf(group)));
  const problems = [...alike].map(([title, groups]): AccessProblem => {
    const [first, ...others] = groups;
    const fault = faultOf([...first, ...others.flat()]);
    const resources = sortedSet(groups.flat().map(({ resource }) => resource));
    const needsGrant = fault.cause === 'permission-denied' || fault.cause === 'not-found';
    return {
      at: isSetupFault(fault.cause) ? 'setup' : 'resource',
      cause: fault.cause,
      title,
      kinds: fault.kinds,
      optional: groups.flat().every(isSpared),
      ungranted: groups.flat().some(({ ungranted }) => ungranted),
      notInFiles: fault.reasons.includes(notImported),
      resources,
      message: first[0].message,
      fix: adviceFor(fault, needsGrant ? highestOf(groups.flat()) : resources),
    };
  });
  return sortedBy(problems, ({ at, title }) => `${at === 'setup' ? 0 : 1}${title}`);
}

import { projectOf } from '@/lib/core/names';
import { sortedSet } from '@/lib/util/sets';
import { UserError } from '@/lib/util/user-error';
import { listOf, plural } from '@/lib/util/words';
import { addExample, type BackendRates, createCoverage } from './coverage';
import { createJudge, type Judgement, undecided, type Versions } from './judge-request';
import { readRequestEntry, type RequestEntry } from './request-entry';
import { secretsOf } from './secrets';
import type { Replay } from './traffic-schema';
import { partsNotUnderstood } from './unseen';

/** A policy to replay requests through, and whose requests those are. */
export interface Proposal extends Versions {
  resource: string;
  backends: BackendRates;
  /** The backends that a plan takes it off. */
  leaving?: string[];
  /** Its own fields that are unknown until apply. */
  unknown?: string[];
  /** Terraform marks some of its values sensitive, which examples and expressions would give away. */
  sensitive?: boolean;
  /** In place of the backends' own. */
  sampleRate?: number;
}

interface Replayer {
  /** Takes a log entry, or undefined for a record of another sort. */
  add(entry: Record<string, unknown> | undefined): void;
  result(): Replay;
  /** Some of the other policies that entries named. */
  otherPolicies(): string[];
}

const mostOtherPolicies = 100;

export function requireRequestLogs({ name, type }: Versions['policy']): void {
  if (type === 'CLOUD_ARMOR_NETWORK')
    throw new UserError(`${name} is a network policy, which filters packets and has no request log.`);
}

function notesOn({ policy, current }: Proposal, misfits: number): string[] {
  const unread = partsNotUnderstood(policy);
  const hasDetail = policy.rules.some(
    (rule) =>
      rule.headerAction ?? (rule.redirectOptions ?? rule.rateLimitOptions?.exceedRedirectOptions)?.target,
  );
  return [
    misfits > 0 &&
      `${plural(misfits, 'request')} cannot have been logged under the current version of ${current?.name}, so what differs there may not be this change's doing.`,
    policy.type === 'CLOUD_ARMOR_EDGE' && 'What this edge policy allows, a backend policy may still deny.',
    hasDetail && "A redirect's target and the headers that a rule adds are not logged, and are not compared.",
    unread.length > 0 && `Not understood: ${unread.join('; ')}.`,
  ].flatMap((note) => note || []);
}

function createTally(proposal: Proposal): {
  add(entry: RequestEntry, judgement: Judgement): void;
  result(): Replay;
} {
  const coverage = createCoverage(proposal.backends, proposal.sampleRate);
  const secrets = [proposal.policy, proposal.current ?? []].flat().flatMap(secretsOf);
  const changed = new Map<string, Replay['changed'][number]>();
  const doubts = new Map<string, Replay['undecidedBy'][number]>();
  let [unchanged, misfits] = [0, 0];
  const mostFirst = <Row extends { count: number }>(rows: Map<string, Row>): Row[] =>
    [...rows.values()].sort((a, b) => b.count - a.count);
  return {
    add(entry, judgement) {
      coverage.add(entry);
      if (judgement.misfit) misfits++;
      if (judgement.type === 'unchanged') unchanged++;
      else if (judgement.type === 'changed') {
        const { from, to, rule } = judgement;
        const key = `${rule} ${from} ${to}`;
        const row = changed.get(key) ?? { from, to, rule, count: 0, examples: [] };
        if (!row.count++) changed.set(key, row);
        if (!proposal.sensitive) addExample(row.examples, entry, secrets);
      } else {
        const { rule } = judgement;
        const reason = proposal.sensitive && rule !== null ? 'a value that is sensitive' : judgement.reason;
        const key = `${rule} ${reason}`;
        const row = doubts.get(key) ?? { rule, reason, count: 0 };
        if (!row.count++) doubts.set(key, row);
      }
    },
    result() {
      const { requests, notes, ...covered } = coverage.result();
      const open = [...doubts.values()].reduce((sum, { count }) => sum + count, 0);
      return {
        policy: proposal.policy.name,
        requests,
        unchanged,
        undecided: open,
        decidedShare: requests ? (requests - open) / requests : null,
        changed: mostFirst(changed),
        undecidedBy: mostFirst(doubts),
        skipped: 0,
        ...covered,
        notes: [...notes, ...notesOn(proposal, misfits)],
      };
    },
  };
}

/** Counts what a policy would do otherwise with logged requests. It keeps no entry, so any number may be added. */
export function createReplayer(proposal: Proposal): Replayer {
  const { resource, policy, current, backends, leaving = [], unknown = [] } = proposal;
  requireRequestLogs(policy);
  const judge = unknown.length
    ? () => undecided(`${listOf(unknown)}, unknown until apply`)
    : createJudge(proposal);
  const project = projectOf(resource);
  const isHome = (entry: RequestEntry): boolean =>
    (!project || !entry.project || entry.project === project) &&
    (entry.region === policy.region || !(project || policy.region));
  // The log gives only short names, which a policy of another project or region may share.
  const [home, away] = [createTally(proposal), createTally(proposal)];
  const others = new Set<string>();
  let records = 0;

  return {
    add(record) {
      records++;
      const entry = record && readRequestEntry(record, policy.type === 'CLOUD_ARMOR_EDGE');
      if (!entry) return;
      const named = entry.enforced?.policy;
      if (backends.has(entry.backend) || (named && (named === policy.name || named === current?.name))) {
        const judgement = leaving.includes(entry.backend)
          ? undecided(`what guards ${entry.backend} once this policy is taken off it`)
          : judge(entry);
        (isHome(entry) ? home : away).add(entry, judgement);
      } else if (named && others.size < mostOtherPolicies) others.add(named);
    },
    result() {
      const [own, foreign] = [home.result(), away.result()];
      const replay = own.requests || !foreign.requests ? own : foreign;
      const origin = `another project or region than that of ${resource}`;
      if (foreign.requests)
        replay.notes.push(
          own.requests
            ? `Left out: ${plural(foreign.requests, 'request')} of ${origin}.`
            : `The requests are all of ${origin}.`,
        );
      return { ...replay, skipped: records - replay.requests };
    },
    otherPolicies: () => sortedSet(others),
  };
}

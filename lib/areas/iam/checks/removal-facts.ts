import { iamPolicyKind } from '@/lib/areas/iam/kinds/iam-policy';
import { isMassRemoval } from '@/lib/areas/iam/model/grant-effects';
import type { ChangedWrite, History } from '@/lib/core/estate';
import type { Facts } from '@/lib/core/facts';
import type { IamPolicy } from '@/lib/core/iam/policy';
import { applyDelta, isGrantLine, policyLines } from '@/lib/core/iam/policy-lines';
import { without } from '@/lib/util/sets';
import { type WriteFacts, writeFacts } from './write-facts';

/** A write that removed most of a policy's grants. */
export interface Removal {
  write: ChangedWrite;
  removed: string[];
  /** How many grants the policy had. */
  before: number;
  isRestored: boolean;
}

export interface RemovalFacts extends WriteFacts {
  removals: Removal[];
}

function removalBy(write: ChangedWrite): Omit<Removal, 'isRestored'>[] {
  const grants = write.subjects.filter(isGrantLine);
  const removed = grants.filter((line) => line.startsWith('-')).map((line) => line.slice(1));
  const before = (write.grantsAfter ?? Infinity) + 2 * removed.length - grants.length;
  return isMassRemoval(removed, before) ? [{ write, removed, before }] : [];
}

function grantedLater(write: ChangedWrite, changes: ChangedWrite[]): string[] {
  return changes
    .slice(changes.indexOf(write) + 1)
    .filter(({ resource }) => resource === write.resource)
    .reduce((lines: string[], { subjects }) => applyDelta(lines, subjects), []);
}

/** The stored policy may be older than the log, so it counts only for grants that polls saw go and return. */
function seenToReturn({ resource, at }: ChangedWrite, { versions }: History<IamPolicy>): string[] {
  const [newest, ...earlier] = versions.filter(
    (version) => version.resource === resource && (version.to ?? Infinity) > at,
  );
  if (!newest) return [];
  const held = policyLines(newest.body);
  return earlier.flatMap(({ body, from }) => (from >= at ? without(held, policyLines(body)) : []));
}

export const removalFacts: Facts<RemovalFacts> = {
  name: 'removals',
  about: 'node',
  reads: { node: [...(writeFacts.reads.node ?? []), iamPolicyKind] },
  preload: writeFacts.gather,
  async gather(estate, subject) {
    const writes = await writeFacts.gather(estate, subject);
    const found = writes.changes.flatMap(removalBy);
    if (!found.length) return { ...writes, removals: [] };
    const history = await estate.history(subject.node.name, iamPolicyKind);
    const removals = found.map(({ write, removed, before }) => {
      const lost = without(removed, [
        ...grantedLater(write, writes.changes),
        ...seenToReturn(write, history),
      ]);
      return {
        write,
        removed,
        before,
        isRestored: lost.length * 2 < removed.length && !isMassRemoval(lost, before),
      };
    });
    return { ...writes, removals };
  },
};

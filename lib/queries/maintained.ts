import { HttpError } from '@/lib/api/problem';
import { muteCovers, type MuteTerms } from '@/lib/core/mutes';
import type { Placement } from '@/lib/core/node';
import { selectorKey } from '@/lib/core/remit';
import type { Extent } from '@/lib/platform/auth/extent';
import type { Sight } from '@/lib/platform/auth/sight';
import type { Finding } from '@/lib/platform/db/generated/client';
import { loadNodes } from '@/lib/store/nodes';

export function beyondRemit(what: string): HttpError {
  return new HttpError(403, `${what} reaches beyond the projects that you maintain, so it needs an admin.`);
}

/** It is in one of these projects or folders, and about nobody else's workloads. */
function liesWithin(
  { own, projectIds }: Extent,
  { owner, concerns }: Pick<Finding, 'owner' | 'concerns'>,
): boolean {
  return own.includes(owner) && concerns.every((id) => projectIds.includes(id));
}

type Terms = Pick<MuteTerms, 'check'> & Partial<MuteTerms>;

function isBounded({ own, projectIds, selectors }: Extent, { project, folder, label }: Terms): boolean {
  const keys = [{ folder: folder ?? undefined, label: label ?? undefined }, { label: label ?? undefined }];
  return (
    projectIds.includes(project ?? '') ||
    own.includes(folder ?? '') ||
    keys.some((key) => selectors.includes(selectorKey(key)))
  );
}

const unlimited = {
  findingId: null,
  rank: null,
  service: null,
  resource: null,
  project: null,
  folder: null,
  label: null,
};

/** Refuses mutes that could cover a finding which does not lie wholly within what the caller maintains. */
export async function requireMaintained(maintained: Sight, mutes: Terms[]): Promise<void> {
  const { whole } = maintained;
  const broad = mutes.filter(({ findingId }) => !findingId);
  if (!broad.every((mute) => isBounded(maintained, mute))) throw beyondRemit('This mute');
  const findings = await whole.finding.findMany({
    where: {
      validTo: null,
      OR: [
        { id: { in: mutes.flatMap(({ findingId }) => findingId ?? []) } },
        { check: { in: broad.map(({ check }) => check) }, concerns: { isEmpty: false } },
      ],
    },
    omit: { evidence: true },
  });
  const outside = findings.filter((finding) => !liesWithin(maintained, finding));
  const nodes = await loadNodes(whole, [...new Set(outside.map(({ owner }) => owner))]);
  const nodeNamed = new Map<string, Placement>(nodes.map((node) => [node.name, node]));
  const covers = (finding: (typeof outside)[number]): boolean =>
    mutes.some((mute) =>
      muteCovers({ ...unlimited, ...mute, rank: null }, finding, nodeNamed.get(finding.owner)),
    );
  if (outside.some(covers)) throw beyondRemit('This mute');
}

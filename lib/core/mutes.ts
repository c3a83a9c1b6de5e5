import { groupBy } from '@/lib/util/sets';
import type { Placement } from './node';
import { selects } from './rules';

/** A mute that is in force. A null field does not limit it. */
export interface MuteTerms extends Record<
  'findingId' | 'service' | 'resource' | 'project' | 'folder' | 'label',
  string | null
> {
  check: string;
  /** For a mute of one finding, the severity that it had then. */
  rank: number | null;
}

export interface Mutable {
  id: string;
  check: string;
  owner: string;
  project: string | null;
  resource: string;
  rank: number;
}

/** `node` is the finding's owner, as it is or as a plan would place it. */
export function muteCovers(mute: MuteTerms, finding: Mutable, node: Placement | undefined): boolean {
  if (mute.findingId) return mute.findingId === finding.id && finding.rank >= (mute.rank ?? 0);
  const { check, service, resource, project, folder, label } = mute;
  const place = { folder: folder ?? undefined, label: label ?? undefined };
  return (
    check === finding.check &&
    [service, resource].every((name) => !name || name === finding.resource) &&
    (!project || project === finding.project || `projects/${project}` === finding.owner) &&
    (node ? selects(place, node) : !folder && !label)
  );
}

type MuteFinder<Mute> = (finding: Mutable, node: Placement | undefined) => Mute | undefined;

/** Finds, of these mutes, the one that covers a finding for longest. */
export function muteFinder<Mute extends MuteTerms & { id: string; expiresAt: Date }>(
  mutes: Mute[],
): MuteFinder<Mute> {
  const bySubject = groupBy(mutes, ({ findingId, check }) => findingId ?? check);
  return (finding, node) =>
    [finding.id, finding.check]
      .flatMap((subject) => bySubject.get(subject) ?? [])
      .filter((mute) => muteCovers(mute, finding, node))
      .sort((a, b) => +b.expiresAt - +a.expiresAt || a.id.localeCompare(b.id))[0];
}

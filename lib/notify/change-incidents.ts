import { describeChange } from '@/lib/core/effects';
import { type Effect, upgrade } from '@/lib/core/model';
import { isPolled } from '@/lib/core/node';
import { kindNamed } from '@/lib/core/registry';
import { rankOf } from '@/lib/core/severity';
import { isUndone } from '@/lib/core/traits';
import type { Queryable } from '@/lib/platform/db/client';
import type { Change, Finding, Webhook } from '@/lib/platform/db/generated/client';
import type { EventKey } from '@/lib/queries/event-filter';
import { storedEstate } from '@/lib/store/estate';
import { loadEntries } from './messages';
import { resolve, trigger } from './pagerduty';
import { queueDrafts } from './queue-message';

// One harm is one incident. A critical change pages through the finding that tells of the same harm, and has
// an incident of its own only where there is no such finding.

type Unresolved = Pick<Finding, 'id' | 'check' | 'resource' | 'rank' | 'state'>;

const critical = rankOf('critical');

function harmsIn(effects: unknown): Effect[] {
  return (effects as Effect[]).filter(({ severity }) => severity === 'critical');
}

function tellsOf(finding: Unresolved, { check, weighedBy }: Effect, change: Change): boolean {
  return (
    finding.resource === (weighedBy ?? change.resource) &&
    (check ? finding.check === check : finding.rank === critical)
  );
}

/** Gives the open and muted findings that tell of a harm of any one of these changes. */
async function loadFindingsOf(
  tx: Queryable,
  changes: Change[],
): Promise<(harm: Effect, change: Change) => Unresolved[]> {
  const resources = changes.flatMap(({ effects, resource }) =>
    harmsIn(effects).map(({ weighedBy }) => weighedBy ?? resource),
  );
  const findings = await tx.finding.findMany({
    where: { resource: { in: [...new Set(resources)] }, validTo: null, state: { not: 'resolved' } },
    select: { id: true, check: true, resource: true, rank: true, state: true },
  });
  return (harm, change) => findings.filter((finding) => tellsOf(finding, harm, change));
}

const isMuted = ({ state }: Unresolved): boolean => state === 'muted';

async function openIncident(
  tx: Queryable,
  webhook: Webhook,
  publicUrl: string,
  change: Change,
): Promise<void> {
  const [entry] = await loadEntries(tx, publicUrl, [{ type: 'change', subjectId: Number(change.id) }]);
  if (!entry) return;
  const subject = `change-${change.id}`;
  const draft = trigger(webhook, subject, {
    summary: `${change.project ?? change.resource}: ${change.summary}`,
    severity: 'critical',
    source: change.resource,
    class: change.kind,
    link: entry.link,
    details: { change: entry.text, effects: (change.effects as unknown as Effect[]).map(({ text }) => text) },
  });
  await tx.incident.create({
    data: {
      webhookId: webhook.id,
      fixId: subject,
      changeId: change.id,
      title: draft.headline,
      findingIds: [],
    },
  });
  await queueDrafts(tx, webhook, [draft]);
}

/** Pages for the critical changes among these events. Gives the findings that are to page in their place. */
export async function triggerForChanges(
  tx: Queryable,
  webhook: Webhook,
  publicUrl: string,
  events: (EventKey & { severity: string })[],
): Promise<string[]> {
  const ids = events.flatMap(({ type, severity, subjectId }) =>
    type === 'change' && severity === 'critical' ? subjectId : [],
  );
  if (!ids.length) return [];
  const changes = await tx.change.findMany({ where: { id: { in: ids } }, orderBy: { id: 'asc' } });
  const findingsOf = await loadFindingsOf(tx, changes);
  const findingIds: string[] = [];
  for (const change of changes) {
    const untold = harmsIn(change.effects).filter((harm) => {
      const telling = findingsOf(harm, change).filter((each) => isMuted(each) || each.rank === critical);
      findingIds.push(...telling.map(({ id }) => id));
      // A harm that a finding weighed is as severe as that finding is now.
      return !telling.length && !harm.weighedBy;
    });
    if (untold.length) await openIncident(tx, webhook, publicUrl, change);
  }
  return findingIds;
}

/**
 * Those of its harms that still show between the resource before the change and the resource now. One that only the
 * rest of the estate made critical never shows there, so it stands until the edit is undone.
 */
async function standingHarms(tx: Queryable, change: Change): Promise<Effect[]> {
  const { owner, resource, beforeId, afterId, undoneWriteId } = change;
  const estate = storedEstate(tx);
  const node = await estate.node(owner);
  if (undoneWriteId || !node || !isPolled(node)) return [];
  const kind = kindNamed(change.kind);
  async function bodyOf(id: bigint | null): Promise<unknown> {
    const version = id && (await tx.version.findUnique({ where: { id }, include: { document: true } }));
    return version ? upgrade(kind.model, version.document.body, version.format) : undefined;
  }
  const before = await bodyOf(beforeId);
  const after = await bodyOf(afterId);
  const now = (await estate.documents(owner, kind)).find((document) => document.resource === resource)?.body;
  const showsIn = (body: unknown, { check }: Effect): boolean =>
    harmsIn(describeChange(kind.model, before, body)?.effects ?? []).some((harm) => harm.check === check);
  return harmsIn(change.effects).filter((harm) =>
    harm.weighedBy || showsIn(after, harm)
      ? showsIn(now, harm)
      : !isUndone(kind.model, { before, after }, now),
  );
}

/**
 * Resolves the incidents of changes that have been undone, or whose findings are muted. Gives the findings
 * that the other incidents already stand for.
 */
export async function resolveForChanges(tx: Queryable, webhook: Webhook): Promise<string[]> {
  const incidents = await tx.incident.findMany({ where: { webhookId: webhook.id, changeId: { not: null } } });
  if (!incidents.length) return [];
  const changes = await tx.change.findMany({
    where: { id: { in: incidents.flatMap(({ changeId }) => changeId ?? []) } },
  });
  const findingsOf = await loadFindingsOf(tx, changes);
  const covered: string[] = [];
  for (const { fixId, changeId, title } of incidents) {
    const change = changes.find(({ id }) => id === changeId);
    const findingsOfHarms = change
      ? (await standingHarms(tx, change)).map((harm) => findingsOf(harm, change))
      : [];
    if (findingsOfHarms.some((findings) => !findings.some(isMuted))) {
      covered.push(...findingsOfHarms.flat().map(({ id }) => id));
    } else {
      await tx.incident.deleteMany({ where: { webhookId: webhook.id, fixId } });
      await queueDrafts(tx, webhook, [resolve(webhook, fixId, title)]);
    }
  }
  return covered;
}

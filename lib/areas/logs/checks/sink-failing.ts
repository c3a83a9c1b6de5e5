import { sinkErrorsKind } from '@/lib/areas/logs/kinds/sink-errors';
import { carriesAuditLogs } from '@/lib/areas/logs/model/audit-sinks';
import { destinationOf } from '@/lib/areas/logs/model/destination';
import { deliveryFix, routeFix } from '@/lib/areas/logs/model/fixes';
import { endOf, type Place, type Routing } from '@/lib/areas/logs/model/router';
import { sinkWords } from '@/lib/areas/logs/model/words';
import type { Check, Violation } from '@/lib/core/check';
import type { Facts } from '@/lib/core/facts';
import { capitalize } from '@/lib/util/words';
import { destinationsOf, placeKinds, placeOf } from './places';

interface SinkFacts {
  place: Place;
  destinations: Routing['destinations'];
  errorsUnread: boolean;
}

const sinkFacts: Facts<SinkFacts> = {
  name: 'log-sinks',
  about: 'node',
  reads: { destinations: placeKinds },
  async gather(estate, { node }) {
    const [place, errors] = await Promise.all([
      placeOf(estate, node),
      estate.outcome(node.name, sinkErrorsKind),
    ]);
    const toBuckets = (place.sinks ?? []).filter((sink) => destinationOf(sink.destination).type === 'bucket');
    const destinations = await destinationsOf(estate, toBuckets, node, place);
    return { place, destinations, errorsUnread: errors?.state === 'unreadable' };
  },
};

interface Evidence {
  sink: string;
  reason: 'no-bucket' | 'deleted-bucket' | 'errors';
  destination: string;
  writerIdentity: string;
  /** Google's, where it gave one. */
  errorCode?: string;
}

function troubleOf({ reason, destination, errorCode }: Evidence): string {
  if (reason === 'errors') return `fails to deliver to ${destination}${errorCode ? ` (${errorCode})` : ''}`;
  return `sends to ${destination}, which ${reason === 'no-bucket' ? 'does not exist' : 'is being deleted'}`;
}

export const sinkFailing: Check<SinkFacts, Evidence> = {
  id: 'logs.sink-failing',
  revision: 2,
  expects: 'Every sink that carries audit logs delivers them',
  risk: 'Google drops the entries that a destination refuses, and does not send them again.',
  remedy: ({ sink }) => `Repair ${sinkWords(sink)}`,
  severity: 'high',
  facts: sinkFacts,
  inputs: ['log-sink', 'log-bucket'],

  evaluate({ place, destinations, errorsUnread }) {
    if (!place.sinks) return { violations: [], unknown: 'all' };
    const violations: Violation<Evidence>[] = [];
    const unknown: string[] = [];
    for (const each of place.sinks) {
      const sink = `${place.name}/sinks/${each.name}`;
      const { end, destination } = endOf(each, destinations);
      const error = place.errors?.find((reported) => reported.sink === each.name);
      const reason = end === 'no-bucket' || end === 'deleted-bucket' ? end : error && 'errors';
      if (!reason && end !== 'unknown' && !errorsUnread) continue;
      const carries = carriesAuditLogs(each);
      if (reason && carries) {
        const { writerIdentity } = each;
        const evidence: Evidence = { sink, reason, destination, writerIdentity, errorCode: error?.code };
        const title = `The sink ${each.name} ${troubleOf(evidence)}`;
        violations.push({ resource: sink, title, cause: sink, evidence });
      } else if (carries !== false) unknown.push(sink);
    }
    return { violations, unknown };
  },

  resolution({ place }, { resource }) {
    const sink = place.sinks?.find(({ name }) => `${place.name}/sinks/${name}` === resource);
    if (!sink) return 'gone';
    // One that is disabled, or leaves audit logs out, no longer fails and still delivers none.
    return carriesAuditLogs(sink) ? 'fixed' : 'superseded';
  },

  explain: (evidence) => [
    `${capitalize(sinkWords(evidence.sink))} carries audit logs, and ${troubleOf(evidence)}.`,
    ...(evidence.reason === 'errors' ? ['Google has reported errors for it within the last day.'] : []),
  ],

  fix: ({ sink, reason, destination, writerIdentity }) =>
    reason === 'errors'
      ? deliveryFix(sink, destination, writerIdentity)
      : routeFix({ sink, reason, destination, exclusions: [] }),
};

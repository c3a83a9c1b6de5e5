import { placeWords } from '@/lib/core/iam/resource-names';
import { logSinkKind } from '@/lib/areas/logs/kinds/log-sink';
import { carriesAuditLogs } from '@/lib/areas/logs/model/audit-sinks';
import type { Sink } from '@/lib/areas/logs/model/sink';
import { sinkWords } from '@/lib/areas/logs/model/words';
import { type Check, grantName, type NeededGrant } from '@/lib/core/check';
import { contentsOf } from '@/lib/core/estate';
import type { Facts } from '@/lib/core/facts';
import { publicName } from '@/lib/core/node';
import { capitalize, listOf } from '@/lib/util/words';
import { bearsOnWriters, type Writer, writerKinds, writerOf } from './writers';
import { type MissingGrant, writerFix } from '@/lib/areas/logs/model/writer';
import { groupWriterGrants } from './writer-grants';

/** Undefined where the sinks could not be read. */
type WriterFacts = { resource: string; sink: Sink; writer?: Writer }[] | undefined;

const writerFacts: Facts<WriterFacts> = {
  name: 'sink-writers',
  about: 'node',
  reads: { node: [logSinkKind], destinations: writerKinds },
  heeds: { 'iam-policy': bearsOnWriters, 'resource-policy': bearsOnWriters },
  async gather(estate, { node }) {
    const { state, documents } = await contentsOf(estate, node.name, logSinkKind);
    if (state === 'unreadable') return undefined;
    return Promise.all(
      documents.map(async ({ body: sink }) => ({
        resource: `${publicName(node)}/sinks/${sink.name}`,
        sink,
        writer: await writerOf(estate, node.name, sink),
      })),
    );
  },
};

type Evidence = { sink: string; destination: string; permissions: string[]; missingGrant: MissingGrant };

function neededBy(sinks: NonNullable<WriterFacts>, resource: string): NeededGrant | undefined {
  const { sink, writer } = sinks.find((each) => each.resource === resource) ?? {};
  if (!sink || !writer) return undefined;
  const use = `the ${writer.role} with which the sink ${sink.name} writes to ${sink.destination}`;
  return { grant: grantName(writer.member, writer.role, writer.on), resource, use };
}

export const writerUnauthorized: Check<WriterFacts, Evidence> = {
  id: 'logs.writer-unauthorized',
  expects: "Every sink's writer may write to its destination",
  risk: 'Google drops the entries that a destination refuses, and does not send them again.',
  remedy: ({ sink }) => `Let ${sinkWords(sink)} write to its destination`,
  severity: 'high',
  facts: writerFacts,
  inputs: ['log-sink', 'iam-policy', 'resource-policy', 'named-policy', 'predefined-role', 'custom-role'],

  evaluate(sinks) {
    if (!sinks) return { violations: [], unknown: 'all' };
    const reasons = Object.fromEntries(
      sinks.flatMap(({ resource, writer }) =>
        writer?.answer === 'unknown' ? [[resource, writer.reasons]] : [],
      ),
    );
    const violations = sinks.flatMap(({ resource, sink, writer }) => {
      if (writer?.answer !== 'no') return [];
      const { member, role, permissions, on } = writer;
      return {
        resource,
        severity: carriesAuditLogs(sink) === false ? ('medium' as const) : undefined,
        title: `The sink ${sink.name} cannot write to ${sink.destination}: its writer lacks ${role}`,
        // Sinks that share a writer and a destination need one grant.
        cause: [member, role, on],
        evidence: {
          sink: resource,
          destination: sink.destination,
          permissions,
          missingGrant: { member, role, on },
        },
      };
    });
    return { violations, unknown: Object.keys(reasons), reasons, needOf: (key) => neededBy(sinks, key) };
  },

  mayBeBrokenBy: (key, { kind, resource, subjects }) =>
    resource === key ||
    kind === 'custom-role' ||
    subjects.some((line) => line.startsWith('-') && bearsOnWriters(line)),

  resolution(sinks, { resource }) {
    const found = sinks?.find((each) => each.resource === resource);
    if (!found) return 'gone';
    return found.sink.disabled ? 'superseded' : 'fixed';
  },

  explain: ({ sink, destination, permissions, missingGrant: { member, on } }) => [
    `${capitalize(sinkWords(sink))} writes to ${destination} as ${member}.`,
    `That needs ${listOf(permissions)}, which no grant on ${placeWords(on)} or above gives it.`,
  ],

  fix: ({ missingGrant }) => writerFix(missingGrant),
  grouping: groupWriterGrants,
};

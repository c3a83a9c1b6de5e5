import type { Document, Estate } from './estate';
import type { Kind } from './kind';
import type { NodeReadings, Reading } from './reading';

const nothing = (): Promise<never[]> => Promise.resolve([]);

export const emptyEstate: Estate = {
  node: () => Promise.resolve(undefined),
  outcome: () => Promise.resolve(undefined),
  history: () => Promise.resolve({ versions: [], gaps: [] }),
  countedDays: () => Promise.resolve(() => ({ first: null, last: null, isRecent: false })),
  counts: () => Promise.resolve(() => 0),
  policyWrites: () => Promise.resolve({ writers: [], changes: [] }),
  listedUntil: () => Promise.resolve(undefined),
  lastCoverage: () => Promise.resolve(undefined),
  allNodes: nothing,
  referrers: nothing,
  documents: nothing,
  lastEdits: nothing,
  editors: nothing,
  declared: nothing,
  failures: nothing,
  allFailures: nothing,
};

/** An estate in which these readings take the place of the same kinds in the same nodes. Nothing is stored. */
export function overlay(base: Estate, nodes: NodeReadings[]): Estate {
  const readings = new Map<string, Reading>(
    nodes.flatMap(({ name, readings }) => readings.map((reading) => [`${name} ${reading.kind}`, reading])),
  );
  return {
    ...base,
    async outcome(owner, kind) {
      const reading = readings.get(`${owner} ${kind.name}`);
      return reading ? { state: reading.state } : base.outcome(owner, kind);
    },
    async documents<Body>(owner: string, kind: Kind<Body>, only?: string): Promise<Document<Body>[]> {
      const documents = readings.get(`${owner} ${kind.name}`)?.documents();
      return (
        documents?.map(({ resource, json }) => ({ resource, body: JSON.parse(json) as Body })) ??
        base.documents(owner, kind, only)
      );
    },
  };
}

import { type Audit, auditFacts, auditOf } from '@/lib/areas/audit/checks/audit-facts';
import type { ServiceCoverage } from '@/lib/areas/audit/model/coverage';
import { namesOf, requiredOf } from '@/lib/areas/audit/model/required';
import type { Level } from '@/lib/areas/iam/model/level';
import { dataAccessLog, type Entries } from '@/lib/areas/logs/model/entries';
import { kubernetes } from '@/lib/areas/logs/model/entry-profiles';
import type { Fault } from '@/lib/areas/logs/model/fault';
import type { Place, Routing } from '@/lib/areas/logs/model/router';
import { type Route, serviceRouter } from '@/lib/areas/logs/model/service-routes';
import type { Estate } from '@/lib/core/estate';
import type { Facts } from '@/lib/core/facts';
import { allServices, type CellState, logTypes } from '@/lib/core/log-types';
import type { Placement } from '@/lib/core/node';
import { aboutService, type Rules } from '@/lib/core/rules';
import { sharedAnswer } from '@/lib/core/shared-answers';
import { withFaults } from './blame';
import { destinationsOf, placeKinds, placeWithWriters } from './places';
import { namedPolicyKind } from '@/lib/areas/iam/kinds/named-policy';
import { isGrantLine } from '@/lib/core/iam/policy-lines';
import { namesLoggingAgent, writerKinds } from './writers';

export type { Route };

export interface ServiceRoute extends Route {
  service: string;
  entries: Entries;
  /** Why it is dropped, if it is. */
  fault?: Fault;
  /** Whether any of its log types is. Null where that is unknown. */
  switchedOn: boolean | null;
  /** Whether the rules require one of its log types that is, or may be, switched on. */
  required: boolean;
  /** The longest that applies. */
  retentionRule?: Rules['retention'][number];
}

export interface RouteFacts {
  audit: Audit;
  services: ServiceRoute[];
  /** Of a service that no filter names. */
  usual: Route;
  /** The latest read of the project's own sinks was whole. */
  sinksRead: boolean;
}

/** These share another service's audit config, but write entries under their own names. */
const ownNamed = ['iamcredentials', 'firestore', 'bigtableadmin'].map((api) => `${api}.googleapis.com`);

function namesInEntries({ service, enabledApis }: ServiceCoverage): string[] {
  if (service === 'container.googleapis.com') return [service, kubernetes];
  return [service, ...enabledApis.filter((api) => api !== service && ownNamed.includes(api))];
}

function isSwitchedOn({ logTypes: cells }: ServiceCoverage): boolean | null {
  const isAny = (state: CellState): boolean => logTypes.some((type) => cells[type].state === state);
  return isAny('covered') || (isAny('unknown') ? null : false);
}

async function routingOf(estate: Estate, node: Placement, lineage: Level[]): Promise<Routing> {
  // Above a node that may have moved, nothing is known.
  const lastSure = lineage.findIndex(({ parentFresh }) => !parentFresh);
  const ancestors = lastSure < 0 ? node.ancestors : node.ancestors.slice(0, lastSure);
  const [own, above] = await Promise.all([
    placeWithWriters(estate, node),
    sharedAnswer(estate, `log places ${ancestors.join()}`, () =>
      Promise.all(ancestors.map((name) => placeWithWriters(estate, { name, projectId: null }))),
    ),
  ]);
  const unseen: Place[] = lastSure < 0 ? [] : [{ name: `whatever lies above ${lineage[lastSure]?.name}` }];
  const inherited = above.map((place) => ({
    ...place,
    sinks: place.sinks?.filter(({ includeChildren }) => includeChildren),
  }));
  const levels = [...unseen, ...inherited.reverse(), own];
  const sinks = levels.flatMap((level) => level.sinks ?? []);
  return { levels, destinations: await destinationsOf(estate, sinks, node, own, placeWithWriters) };
}

export const routeFacts: Facts<RouteFacts> = {
  name: 'log-routes',
  about: 'project',
  reads: {
    node: auditFacts.reads.node,
    ancestors: [...(auditFacts.reads.ancestors ?? []), ...placeKinds, namedPolicyKind],
    destinations: [...placeKinds, ...writerKinds],
  },
  heeds: {
    ...auditFacts.heeds,
    'iam-policy': (line) => !isGrantLine(line) || namesLoggingAgent(line),
    'resource-policy': namesLoggingAgent,
  },
  async gather(estate, subject) {
    const audit = await auditOf(estate, subject);
    const { name, coverage, lineage, rules } = audit;
    const routing = await routingOf(estate, subject.node, lineage);
    const routeOf = serviceRouter(routing);
    const source = [name, subject.node.name];
    const entriesOf = (services: string[]): Entries => ({ logId: dataAccessLog, source, services });
    const usual = routeOf(entriesOf([allServices]));
    const services = coverage.services.map((entry): ServiceRoute => {
      const entries = entriesOf(namesInEntries(entry));
      const { fate, paths, mostlyLost } = routeOf(entries);
      return {
        service: entry.service,
        entries,
        switchedOn: isSwitchedOn(entry),
        required: requiredOf(rules, entry).some((type) => entry.logTypes[type].state !== 'missing'),
        retentionRule: aboutService(rules.retention, namesOf(entry)).sort((a, b) => b.days - a.days)[0],
        fate,
        paths,
        mostlyLost,
      };
    });
    return {
      audit,
      services: await withFaults(estate, services),
      usual,
      sinksRead: Boolean(routing.levels.at(-1)?.sinks),
    };
  },
};

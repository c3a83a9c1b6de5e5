import { attachedName, destinationName, lastSegment } from '@/lib/core/names';
import { referencesOf } from '@/lib/core/needs';
import { byEitherName, publicName } from '@/lib/core/node';
import { logTypes } from '@/lib/core/log-types';
import { emptyEstate } from '@/lib/core/overlay';
import { readKindNamed } from '@/lib/core/registry';
import { rulesOf } from '@/lib/core/rules';
import { excerptOf } from '@/lib/plans/excerpt/excerpt';
import { examinePlan } from '@/lib/plans/review';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { readContents } from '@/lib/sources/exports/contents';
import { exportedReadings } from '@/lib/sources/exports/readings';
import { day } from '@/lib/util/time';

const now = Date.parse('2026-06-01T12:00:00Z');

const reviewPlan = async (live, excerpt) => (await examinePlan(live, excerpt)).review;

function estateOf(exported) {
  const nodes = exported.map(({ placement }) => placement);
  const named = byEitherName(nodes);
  const readings = new Map(exported.map(({ name, readings }) => [name, readings]));
  const readingOf = (owner, kind) => readings.get(owner)?.find((reading) => reading.kind === kind.name);
  const documentsIn = (reading) =>
    (reading?.documents() ?? [])
      .map(({ resource, json }) => ({ resource, body: JSON.parse(json) }))
      .sort((a, b) => (a.resource < b.resource ? -1 : 1));
  const references = new Map(
    exported.map(({ name, readings }) => [
      name,
      readings.flatMap((reading) =>
        documentsIn(reading).flatMap(({ body }) => referencesOf(readKindNamed(reading.kind).model, body)),
      ),
    ]),
  );
  const referring = (...names) =>
    nodes.filter(({ name }) => references.get(name).some((each) => names.includes(each)));
  const estate = {
    ...emptyEstate,
    node: async (name) => named.get(name),
    listedUntil: async () => now,
    allNodes: async () => nodes,
    referrers: async (node) => referring(publicName(node)),
    async outcome(owner, kind) {
      const reading = readingOf(owner, kind);
      return reading && { state: reading.state, failure: reading.failure, basis: reading.basis, readAt: now };
    },
    documents: async (owner, kind) => documentsIn(readingOf(owner, kind)),
    history: async (owner, kind) => ({
      versions: documentsIn(readingOf(owner, kind)).map((document) => ({ ...document, from: now, to: null })),
      gaps: [],
    }),
    failures: async (owner) =>
      (readings.get(owner) ?? []).flatMap(({ kind, failure }) => (failure ? { ...failure, kind } : [])),
  };

  const beneath = ({ name }) => nodes.filter(({ ancestors }) => ancestors.includes(name));
  const sendersTo = (node) =>
    referring(...[node.name, publicName(node)].map(destinationName)).filter(({ name }) => name !== node.name);
  const relation = (find) => async (news) =>
    news.flatMap((item) => find(item).map((other) => ({ name: item.node.name, related: other.name })));
  const relations = {
    ancestors: relation(({ node }) => beneath(node)),
    network: relation(({ node, formerRefs = [] }) => [
      ...[...(references.get(node.name) ?? []), ...formerRefs].flatMap((name) => named.get(name) ?? []),
      ...referring(...[node.projectId, lastSegment(node.name)].map(attachedName)),
    ]),
    destinations: relation(({ node, formerRefs = [] }) =>
      [node, ...beneath(node)]
        .flatMap((place) => [
          ...sendersTo(place),
          ...referring(
            ...[...(references.get(place.name) ?? []), ...formerRefs]
              .filter((name) => name.startsWith('projects/_/'))
              .map(destinationName),
          ),
        ])
        .flatMap((sender) => [sender, ...(sender.projectId ? sendersTo(sender) : [])])
        .flatMap((sender) => [sender, ...beneath(sender)]),
    ),
  };
  return { estate, relations };
}

/** What an import of these exports would store, held in memory. Gives a function that reviews a plan against it. */
export async function reviewerOf(exports, { config = {}, isMuted = () => false } = {}) {
  const files = exports.map((body, index) => ({
    name: `file-${index}`,
    read: async () => Buffer.from(body),
  }));
  const exported = exportedReadings(await readContents(files), [], { sequence: 1, startedAt: now });
  const { estate, relations } = estateOf(exported);
  return (plan, environment) =>
    reviewPlan(
      {
        // Answers are kept beside an estate, and no review may lean on another's.
        estate: { ...estate },
        relations,
        rules: rulesOf(config, { requiredLogTypes: [...logTypes] }),
        isMuted,
        mayFindIn: async () => () => true,
        namer: async () => (text) => text,
        places: async () => new Map(),
        ...{ now, polledAt: now, lifetime: day },
      },
      // As a server gets it.
      JSON.parse(JSON.stringify(excerptOf(plan, environment))),
    );
}

/** The same for a simulated cloud, as an export of it would show it. */
export function reviewerOfCloud(cloud, { scope = 'organizations/1', more = [], ...options } = {}) {
  const roles = Object.entries(cloud.roles).map(([name, includedPermissions]) =>
    JSON.stringify({ name, stage: 'GA', includedPermissions }),
  );
  const assets = ['RESOURCE', 'IAM_POLICY'].map((type) => JSON.stringify(assetsOf(cloud, scope, type)));
  return reviewerOf([...assets, roles.join('\n'), ...more], options);
}

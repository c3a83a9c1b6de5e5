import { HttpError } from '@/lib/api/problem';
import type { InputOf, OutputOf } from '@/lib/core/endpoint';
import { lastSegment } from '@/lib/core/names';
import { addressSet, allIpv4, parseRange } from '@/lib/core/net/addresses';
import { overlaps, type Span } from '@/lib/core/net/spans';
import { parseTraffic } from '@/lib/core/net/traffic';
import { type QueryContext, unlimited } from '@/lib/queries/context';
import { listOf } from '@/lib/util/words';
import { getReach } from './api';
import { caveatsOf, loadNetwork } from './load-network';
import { type End, endsOfSource, endsOfWorkload } from './model/ends';
import { combined, reach } from './model/reach';
import { type LoadedNetwork, withTenants } from './model/tenants';
import { type Entrance, findTarget } from './reach-target';

interface Answer extends Omit<OutputOf<typeof getReach>, 'target'> {
  /** The source is a VM or cluster on this network, or has its addresses from one. */
  isNear?: boolean;
}

function familyOf(ends: End[]): string {
  return ends.some(({ addresses }) => overlaps(addresses, [allIpv4])) ? 'IPv4' : 'IPv6';
}

function narrowed(end: End, { nic, network, addresses }: Entrance): End {
  if (!nic) return end;
  const label = `${end.label} (${nic}, on ${lastSegment(network)})`;
  return { ...end, label, addresses: addresses.length ? addressSet(addresses) : end.addresses };
}

interface Question {
  source: string;
  target: string;
  entrance: Entrance;
  traffic: Span;
}

/** Undefined where the source is nothing that is known on the network. */
function answerOn(
  { facts, network }: LoadedNetwork,
  { source, target, entrance, traffic }: Question,
): Answer | undefined {
  const caveats = caveatsOf(entrance.network, facts, target);
  const sources = endsOfSource(source, target, network, facts);
  if (!sources.length) return undefined;
  const targets = endsOfWorkload(target, network, facts).map((end) => narrowed(end, entrance));
  const { outcome, legs } = reach(network, sources, targets, [traffic]);
  const cluster = network.clusters.find(({ resource }) => resource === target);
  const notes = [
    source === 'control-plane' &&
      !cluster?.body.controlPlane.peeringName &&
      'This cluster is not peered with its control plane, whose traffic then comes through a tunnel that these rules may not see.',
    targets[0] &&
      !legs.length &&
      `${source} is ${familyOf(sources)}, and ${targets[0].label} is known to have only ${familyOf(targets)} addresses, so no rule applies.`,
  ].flatMap((note) => note || []);
  return {
    outcome: caveats.length ? 'unknown' : outcome,
    caveats: [...caveats, ...notes],
    legs,
    isNear: sources.every(({ region }) => region),
  };
}

/** A team gets the true outcome on a Shared VPC, explained by its own workloads and the rules that concern them. */
async function answerFor(context: QueryContext, question: Question): Promise<Answer | undefined> {
  const { network } = question.entrance;
  const loaded = await loadNetwork(unlimited(context).db, network);
  if (!loaded) return { outcome: 'unknown', caveats: caveatsOf(network, undefined), legs: [] };
  if (!context.sight) return answerOn(loaded, question);
  const own = answerOn(withTenants(loaded, context.sight.projectIds), question);
  // Only a range can hold other teams' workloads.
  const outcome = parseRange(question.source) && answerOn(loaded, question)?.outcome;
  if (!own || !outcome || outcome === own.outcome) return own;
  const note = `Other teams have workloads in ${question.source}, which rules that are not shown treat differently.`;
  return { ...own, outcome, caveats: [...own.caveats, note] };
}

export async function queryReach(
  context: QueryContext,
  { port, ...asked }: InputOf<typeof getReach>,
): Promise<OutputOf<typeof getReach>> {
  const { db, sight } = context;
  const protocol = asked.protocol.trim();
  const hasPorts = /^(tcp|udp|sctp|6|17|132)$/i.test(protocol);
  const traffic = parseTraffic(port === undefined || !hasPorts ? protocol : `${protocol}/${port}`);
  if (!traffic)
    throw new HttpError(400, `protocol: ${protocol} is neither a protocol's name nor its number.`);
  const source = asked.source.trim();
  const { resource: target, entrances } = await findTarget(db, asked.target.trim(), asked.interface?.trim());
  const all = (
    await Promise.all(entrances.map((entrance) => answerFor(context, { source, target, entrance, traffic })))
  ).filter((answer) => answer !== undefined);
  if (!all.length) {
    const networks = listOf(
      entrances.map(({ network }) => lastSegment(network)),
      10,
    );
    throw new HttpError(
      400,
      `source: ${source} is not an address, a range, or anything known on ${networks}.`,
    );
  }
  // A VM or cluster reaches the interface that is on its own network. Any other source may come by each.
  const answers = all.some(({ isNear }) => isNear) ? all.filter(({ isNear }) => isNear) : all;
  const answer = {
    target,
    outcome: combined(answers.map(({ outcome }) => outcome)),
    caveats: [...new Set(answers.flatMap(({ caveats }) => caveats))],
    legs: answers.flatMap(({ legs }) => legs),
  };
  return sight ? getReach.output.parse(await sight.mask(answer)) : answer;
}

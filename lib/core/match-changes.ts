import { type Expectation, type Forecast, keyOfExpectation, keysOfChange, outcomeOf } from './forecast';
import { type Delta, deltaOf, type Meeting, meetParts } from './meet-parts';
import type { Model } from './model';
import { bind, digestOf, isSettled } from './patterns';
import { mayHaveMade } from './undecided-edits';
import { once } from '@/lib/util/memoize';
import { groupBy } from '@/lib/util/sets';

/** A recorded review whose apply may still come. */
export interface Awaiting {
  serial: number;
  link: string;
  /** The addresses behind its blockers that are neither approved nor mere warnings. */
  blocked: string[];
  forecast: Forecast;
}

/** A document that differs from its last reading, or is read for the first time. */
export interface Observation {
  kind: string;
  model: Model<unknown>;
  resource: string;
  owner: string;
  before?: unknown;
  after?: unknown;
  /** A first reading has none, and nor has a routine difference. */
  change?: { id: string; summary: string };
}

interface Matches {
  /** Copies of the reviews that were touched, brought up to date. */
  reviews: Awaiting[];
  /** By change id, the serial of the review that foretold it. */
  foretold: Map<string, number>;
  /** The blocked plans whose harm was done, with the change that shows it. */
  overridden: { serial: number; changeId?: string }[];
  /** The unreviewed changes that an undecided resource of a blocked plan may have made. */
  suspected: { serial: number; changeId: string }[];
}

interface Offer extends Meeting {
  review: Awaiting;
  expectation: Expectation;
}

type Candidate = Pick<Offer, 'review' | 'expectation'>;

const partsIn = ({ forecast }: Awaiting): Expectation['parts'] =>
  forecast.expectations.flatMap(({ parts }) => parts);
const isBlocked = ({ review }: Offer): boolean => review.blocked.length > 0;
const doesHarm = ({ review, parts }: Offer): boolean =>
  parts.some(({ address }) => review.blocked.includes(address));

/** A name that is still unknown can only be that of something new, in a node that is known. */
function offerOf({ review, expectation }: Candidate, seen: Observation, delta: () => Delta): Offer[] {
  const { resource, owner, parts } = expectation;
  const known = review.forecast.bindings;
  const isNamed = isSettled(resource, known);
  if ((owner && !isSettled(owner, known)) || (!isNamed && seen.before)) return [];
  const bindings = bind(resource, seen.resource, known);
  if (!bindings || parts.every(({ isMet }) => isMet)) return [];
  const meeting = meetParts(parts, delta(), bindings);
  return isNamed || meeting.parts.length ? [{ review, expectation, ...meeting }] : [];
}

/** The likeliest first. Where nothing tells two reviews apart, the one that raises no alarm wins. */
function ranked(offers: Offer[], support: (review: Awaiting) => number): Offer[] {
  const awaited = once((review: Awaiting) => partsIn(review).filter(({ isMet }) => !isMet).length);
  return offers.toSorted(
    (a, b) =>
      b.explained.size - a.explained.size ||
      support(b.review) - support(a.review) ||
      Number(isBlocked(a)) - Number(isBlocked(b)) ||
      awaited(a.review) - awaited(b.review) ||
      b.review.serial - a.review.serial,
  );
}

/** As few offers as explain what can be explained, and the traits that are left. */
function cover(offers: Offer[], { added, removed }: Delta): { needed: Offer[]; left: Map<string, string> } {
  const left = new Map([...added, ...removed]);
  const needed = offers.filter(({ explained }) => [...explained].filter((text) => left.delete(text)).length);
  return { needed, left };
}

function accept({ review, parts, bindings }: Offer, { change }: Observation): void {
  Object.assign(review.forecast.bindings, bindings);
  for (const part of parts) Object.assign(part, { isMet: true, changeId: change?.id });
}

/**
 * An edit differs from a plan if it sets what the plan sets, but otherwise, or does more to the plan's own resource.
 * Any other edit may be somebody else's, and says nothing of the plan.
 */
function differs(
  { expectation, parts }: Offer,
  isAccepted: boolean,
  seen: Observation,
  topics: Set<string>,
): boolean {
  if (isAccepted && !seen.change) return false;
  if (isAccepted && !seen.model.isShared) return true;
  const concerned = expectation.parts.filter(
    (part) => !part.isOptional && (!part.isMet || parts.includes(part)),
  );
  return concerned.some((part) => part.topics.some((topic) => topics.has(topic)));
}

function settle(offers: Offer[], seen: Observation, delta: Delta, matches: Matches): void {
  const { needed, left } = cover(offers, delta);
  // Each push to a pull request is reviewed again. Those reviews come true together, but for a block that was mended.
  const isRepeat = (offer: Offer): boolean =>
    offer.parts.length > 0 &&
    needed.some(
      (other) => other.review.link === offer.review.link && (isBlocked(other) || !isBlocked(offer)),
    );
  const accepted = offers.filter((offer) => needed.includes(offer) || isRepeat(offer));
  for (const offer of accepted) accept(offer, seen);
  for (const part of offers.flatMap(({ parts }) => parts)) if (!part.isMet) part.isForestalled = true;

  const { change, model, resource } = seen;
  const harmful = needed.filter(doesHarm);
  matches.overridden.push(...harmful.map(({ review }) => ({ serial: review.serial, changeId: change?.id })));
  const lead = harmful[0] ?? needed[0];
  if (change && lead && !left.size) matches.foretold.set(change.id, lead.review.serial);

  const strays = [...left].filter(([text]) => !model.isShared || delta.added.has(text));
  const topics = new Set(strays.map(([, topic]) => digestOf(topic)));
  for (const offer of offers) {
    const { expectation } = offer;
    const isFinal = accepted.includes(offer);
    if (expectation.difference?.isFinal) continue;
    if (left.size && differs(offer, isFinal, seen, topics))
      expectation.difference = {
        resource,
        seen: change?.summary ?? `${model.label(seen.after ?? seen.before)} is not as planned`,
        changeId: change?.id,
        isFinal,
      };
    // The earlier edit was somebody else's after all.
    else if (isFinal && expectation.parts.every(({ isMet, isOptional }) => isMet || isOptional))
      delete expectation.difference;
  }
}

/** Only a pull request's latest review counts, since a later commit may have settled the doubt. */
function suspect(
  reviews: Awaiting[],
  unreviewed: Observation[],
  deltaIn: (seen: Observation) => Delta,
): Matches['suspected'] {
  const latest = new Map(reviews.toSorted((a, b) => a.serial - b.serial).map((each) => [each.link, each]));
  const suspected: Matches['suspected'] = [];
  for (const { serial, blocked, forecast } of latest.values()) {
    for (const edit of forecast.undecided ?? []) {
      if (edit.isSeen || !blocked.includes(edit.address)) continue;
      const change = unreviewed.find((seen) => mayHaveMade(edit, seen, () => deltaIn(seen)))?.change;
      if (!change) continue;
      edit.isSeen = true;
      suspected.push({ serial, changeId: change.id });
    }
  }
  return suspected;
}

/**
 * Matches what was just read with the reviews that await it. A change counts as foretold only if reviews account for
 * all of it, and each part of a plan is used once.
 */
export function matchChanges(awaiting: Awaiting[], observations: Observation[]): Matches {
  const reviews = structuredClone(awaiting);
  const candidates = groupBy(
    reviews.flatMap((review) => review.forecast.expectations.map((expectation) => ({ review, expectation }))),
    ({ expectation }) => keyOfExpectation(expectation),
  );
  const deltaIn = once(({ model, before, after }: Observation) => deltaOf(model, before, after));
  const offersFor = (seen: Observation): Offer[] =>
    keysOfChange(seen.kind, seen.resource)
      .flatMap((key) => candidates.get(key) ?? [])
      .flatMap((candidate) => offerOf(candidate, seen, () => deltaIn(seen)));

  // A review of which much else has come true is the likelier cause.
  const promising = groupBy(observations.flatMap(offersFor), ({ review }) => review);
  const support = new Map(
    reviews.map((review) => [
      review,
      partsIn(review).filter(({ isMet }) => isMet).length +
        (promising.get(review) ?? []).flatMap(({ parts }) => parts).length,
    ]),
  );

  const matches: Matches = { reviews: [], foretold: new Map(), overridden: [], suspected: [] };
  const touched = new Set<Awaiting>();
  // A node gets its name before what it holds.
  const isNode = ({ owner, resource, model }: Observation): number =>
    Number(owner === resource && !model.isShared);
  for (const seen of observations.toSorted((a, b) => isNode(b) - isNode(a))) {
    const offers = ranked(offersFor(seen), (review) => support.get(review) ?? 0);
    if (offers.length) settle(offers, seen, deltaIn(seen), matches);
    for (const { review } of offers) touched.add(review);
  }

  // An undecided resource has no part to watch, but the rest of its plan can show that it was applied.
  for (const review of touched) {
    const parts = partsIn(review);
    const isUnwatched = review.blocked.some((address) => !parts.some((part) => part.address === address));
    const isLead = [...matches.foretold.values()].includes(review.serial);
    if (isUnwatched && isLead && outcomeOf(review.forecast.expectations) === 'applied')
      matches.overridden.push({ serial: review.serial });
  }

  const unreviewed = observations.filter(({ change }) => change && !matches.foretold.has(change.id));
  const suspected = suspect(reviews, unreviewed, deltaIn);
  const isSuspected = (review: Awaiting): boolean => suspected.some(({ serial }) => serial === review.serial);
  return { ...matches, suspected, reviews: reviews.filter((each) => touched.has(each) || isSuspected(each)) };
}

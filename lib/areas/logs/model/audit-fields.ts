import { without } from '@/lib/util/sets';
import { byAffirmative, compare, compareNumbers } from './compare';
import { allOf, type Condition, not, undecided, varying } from './condition';
import { dataAccessLog, type Entries } from './entries';
import {
  adminMethods,
  commonMethods,
  commonResourceTypes,
  distinctLabels,
  type Profile,
  profiles,
  unauditedResourceTypes,
} from './entry-profiles';
import { fieldName, fields, testText } from './filter-canonical';
import type { Comparison } from './filter-syntax';
import { requiredTexts } from './required-text';
import { compareSeverity, severityRanges, successful } from './severity';
import { type Field, matchVocabulary, unionOf, type Vocabulary } from './vocabulary';

type Listed = 'methods' | 'resourceTypes' | 'resourceNames';

function fieldOf(list: Listed, common: string[], never: Vocabulary): Field & { list: Listed } {
  const all = unionOf([...profiles.values()].flatMap((profile) => profile[list] ?? []));
  return { list, claimed: { ...all, known: without(all.known ?? [], common) }, never };
}

const listedFields = new Map([
  ['protoPayload.methodName', fieldOf('methods', commonMethods, adminMethods)],
  ['protoPayload.resourceName', fieldOf('resourceNames', [], {})],
  ['resource.type', fieldOf('resourceTypes', commonResourceTypes, unauditedResourceTypes)],
]);

const auditPayload = 'type.googleapis.com/google.cloud.audit.AuditLog';
const otherProfiles = (own: Profile): Profile[] => [...profiles.values()].filter((each) => each !== own);

/** A field of the entry itself that is left out is compared as its default. */
function compareUnset(test: Comparison): Condition {
  const { operator, value } = test;
  if (operator === ':*') return false;
  if (!/status|size|bytes|latency/i.test(fieldName(test.field))) return compare('', test);
  const number = parseFloat(value);
  return (Number.isNaN(number) ? undefined : compareNumbers(0, operator, number)) ?? compare('0', test);
}

function matchCaller(given: Comparison, own: Profile): Condition {
  const foreignMarks = otherProfiles(own).flatMap(({ callerMark }) => callerMark ?? []);
  return byAffirmative(given, (test) => {
    const isForeign = requiredTexts(test)?.every(({ text }) =>
      foreignMarks.some((mark) => text.includes(mark)),
    );
    return !isForeign && varying(testText(test));
  });
}

function matchLabel(test: Comparison, label: string, { labels, resourceTypes }: Profile): Condition {
  if (labels?.includes(label)) return varying(testText(test));
  const isLacking = distinctLabels.includes(label) || (labels && resourceTypes?.only === 'known');
  return !isLacking && undecided(testText(test));
}

function matchDetails(test: Comparison, own: Profile): Condition {
  const field = fieldName(test.field);
  const asked = field.endsWith('@type') && !test.operator.startsWith('!') ? test.value : field;
  // An API's messages are in the same package as its methods.
  const isAskedOf = ({ details, methods }: Profile): boolean =>
    Boolean(details?.test(asked) || methods?.prefixes?.some((prefix) => asked.includes(`/${prefix}`)));
  if (isAskedOf(own)) return varying(testText(test));
  // What VPC Service Controls refuses is in the Policy Denied log.
  const isForeign = /VpcServiceControl/i.test(asked) || otherProfiles(own).some(isAskedOf);
  return !isForeign && undecided(testText(test));
}

function matchStatus(test: Comparison, { hasNoSeverity }: Profile, { successfulAt }: Entries): Condition {
  const asksForFailure = compareNumbers(0, test.operator, Number(test.value)) === false;
  if (!asksForFailure) return undecided(testText(test));
  return successfulAt === undefined && allOf([hasNoSeverity ?? not(successful), varying(testText(test))]);
}

function severitiesOf({ hasNoSeverity }: Profile, { successfulAt }: Entries): number[] {
  if (hasNoSeverity) return severityRanges.unset;
  return successfulAt === undefined ? severityRanges.audit : severityRanges.successful;
}

/** Newer resource types are named after their service, as in `datastream.googleapis.com/Stream`. */
function serviceOfType({ operator, value }: Comparison): string | undefined {
  return ['=', '!=', ':'].includes(operator) ? /^\w+\.googleapis\.com(?=\/|$)/.exec(value)?.[0] : undefined;
}

/** For the Data Access entries that bear one service's name. */
function matchServiceField(test: Comparison, service: string, entries: Entries): Condition {
  const field = fieldName(test.field);
  const profile = profiles.get(service) ?? {};
  const listed = listedFields.get(field);
  const named = field === 'resource.type' && serviceOfType(test);
  if (named) return byAffirmative(test, (asked) => named === service && varying(testText(asked)));
  if (listed) return matchVocabulary(test, service, profile[listed.list] ?? {}, listed);
  if (field === fields.service) return compare(service, test);
  if (field === fields.severity) return compareSeverity(test, severitiesOf(profile, entries));
  if (field === fields.caller || field === fields.callerSubject) return matchCaller(test, profile);
  if (/^protoPayload\.requestMetadata\.caller(Ip|SuppliedUserAgent)$/.test(field))
    return varying(testText(test));
  if (field === 'protoPayload.status.code') return matchStatus(test, profile, entries);
  if (/^protoPayload\.(metadata\.|serviceData\.|request\.@type$)/.test(field))
    return matchDetails(test, profile);
  const label = /^resource\.labels\.(\w+)$/.exec(field)?.[1];
  return label ? matchLabel(test, label, profile) : undecided(testText(test));
}

/** For the entries of any log, of whichever service. */
function matchAnyService(test: Comparison, isAudit: boolean): Condition {
  const field = fieldName(test.field);
  if (field === fields.severity) return compareSeverity(test, severityRanges.any);
  const listed = isAudit && field === 'resource.type' && listedFields.get(field);
  if (listed) return matchVocabulary(test, 'any service', listed.claimed, listed);
  const varies = [fields.service, fields.caller, fields.callerSubject].includes(field);
  return (varies ? varying : undecided)(testText(test));
}

/** Which entries pass a test of a field that does not tell where they were written. */
export function matchField(test: Comparison, entries: Entries, service?: string): Condition {
  const field = fieldName(test.field);
  const isAudit = entries.logId.startsWith('cloudaudit.');
  // Every comparison with a payload or label that is not there is false, even !=.
  const missing = isAudit ? /^(json|text)Payload\b|^labels\."k8s-pod\// : /^protoPayload\b/;
  if (missing.test(field)) return false;
  if (field === fields.payloadType) return compare(auditPayload, test);
  if (isAudit && /^httpRequest\b/.test(field)) return compareUnset(test);
  return service && entries.logId === dataAccessLog
    ? matchServiceField(test, service, entries)
    : matchAnyService(test, isAudit);
}

import { hiddenWord } from '@/lib/core/remit';
import type { Extent } from './extent';

// All that a limited caller's queries can read. Each view has its table's name, and a table that is not listed cannot be read.

const setting = (name: keyof Extent): string => `current_setting('remit.${name}')::jsonb`;
const members = (name: keyof Extent): string => `(SELECT jsonb_array_elements_text(${setting(name)}))`;
const array = (name: keyof Extent): string => `ARRAY${members(name)}`;

type Owners = 'own' | 'above' | 'seen';

/** As an array, so that the planner can count its members and use an index. */
const names = (owners: Owners): string => `current_setting('remit.${owners}Names')::text[]`;
const isIn = (column: string, owners: Owners): string => `${column} IN (SELECT unnest(${names(owners)}))`;
const isOwn = isIn('owner', 'own');
const isAbove = isIn('owner', 'above');
const isSeen = isIn('owner', 'seen');

/** Rewrites a column, given its name and type. */
type Shown = (column: string, type: string) => string;

function masking(neighbours: string): Shown {
  return (column, type) => {
    const text = type === 'text[]' ? `to_jsonb(${column})` : column;
    const result = `pg_temp.masked(${text}::text, (SELECT ${setting('places')}), ${neighbours})`;
    const shown =
      type === 'text[]' ? `ARRAY(SELECT jsonb_array_elements_text(${result}::jsonb))` : `${result}::${type}`;
    // Parsing the names is the slow part, and waits for the first value.
    return `CASE WHEN ${column} IS NOT NULL THEN ${shown} END`;
  };
}

const withoutPlaces = masking(`'{}'`);
const masked = masking(`(SELECT ${setting('neighbours')})`);

function when(condition: string, shown: Shown, otherwise: Shown = (column) => column): Shown {
  return (column, type) =>
    `CASE WHEN ${condition} THEN ${shown(column, type)} ELSE ${otherwise(column, type)} END`;
}

const ofAncestor = when(isAbove, withoutPlaces);
const inherited = when(`${isAbove} OR kind = 'firewall-policy'`, withoutPlaces);
const ofFinding = when(`${isOwn} AND concerns <@ ${array('projectIds')}`, withoutPlaces, masked);

const ownTotals = `(SELECT jsonb_build_object('covered', coalesce(sum(covered), 0), 'missing', coalesce(sum(missing), 0), 'unknown', coalesce(sum(unknown), 0))
  FROM pg_temp."CoverageRow" WHERE "validFrom" <= t."finishedAt" AND ("validTo" IS NULL OR "validTo" > t."finishedAt"))`;

/** Looks up each owner by itself, since the planner would rather read every version. */
function hashesOf(owners: Owners, kinds: string): string {
  return `SELECT hash FROM unnest(${names(owners)}) given(name),
    LATERAL (SELECT hash FROM public."Version" WHERE owner = given.name AND ${kinds} OFFSET 0) held`;
}

const isHarmInSight = `owners <> '{}' AND owners <@ (${array('own')} || ARRAY(SELECT name FROM public."Node" WHERE "projectId" IN ${members('hosts')}))`;

/** Whether a blocker is undecided says nothing of its place, and decides who may approve it. */
const withoutChecks: Shown = (column) =>
  `ARRAY(SELECT DISTINCT CASE ground WHEN 'undecided' THEN ground ELSE '${hiddenWord}' END FROM unnest(${column}) ground)`;

const shownKinds = `kind <> 'children'`;

interface View {
  /** A condition on the row `t`. It may read the views before it. */
  rows: string;
  columns?: Record<string, Shown>;
}

const views: Record<string, View> = {
  Node: { rows: isIn('name', 'seen') },
  NodePeriod: { rows: isOwn },
  Read: { rows: isSeen, columns: { failure: withoutPlaces } },
  ReadPeriod: { rows: isSeen },
  Version: { rows: `${isSeen} AND ${shownKinds}` },
  Document: {
    rows: `hash IN (${hashesOf('seen', shownKinds)})`,
    columns: {
      body: when(
        `hash IN (${hashesOf('above', shownKinds)} UNION ALL ${hashesOf('own', `kind = 'firewall-policy'`)})`,
        withoutPlaces,
      ),
    },
  },
  Grant: { rows: isSeen, columns: { member: ofAncestor, expression: ofAncestor, title: ofAncestor } },
  Change: { rows: isSeen, columns: { summary: masked, effects: masked, subjects: inherited } },
  LogEvent: {
    rows: `${isSeen} AND (resource = owner OR kind NOT IN ('project', 'folder') OR ${isOwn})`,
    columns: { subjects: inherited, principal: inherited, chain: inherited },
  },
  Finding: {
    rows: `${isOwn} OR serial IN (SELECT serial FROM public."Finding" WHERE concerns <> '{}' AND concerns && ${array('projectIds')})`,
    columns: { title: ofFinding, evidence: ofFinding },
  },
  CoverageRow: { rows: isOwn, columns: { sources: withoutPlaces } },
  RouteRow: { rows: isOwn, columns: { routes: withoutPlaces } },
  RuleRow: { rows: isOwn },
  HitDay: { rows: isOwn },
  WriteDay: { rows: isOwn },
  ScheduleRow: { rows: isOwn },
  Declared: { rows: isOwn },
  PolicyRow: {
    rows: `${isOwn} OR resource IN (SELECT unnest(refs) FROM pg_temp."Version" WHERE kind = 'firewall-policy' AND "validTo" IS NULL)`,
    columns: { body: masked },
  },
  TrafficSample: { rows: `"versionId" IN (SELECT id FROM pg_temp."Version")` },
  Mute: {
    rows: `CASE WHEN "findingId" IS NOT NULL THEN "findingId" IN (SELECT id FROM pg_temp."Finding")
      ELSE project IN ${members('projectIds')} OR ${isIn('folder', 'own')} OR concat(folder, ' ', label, ' ', project) IN ${members('selectors')}
        OR id IN (SELECT "muteId" FROM pg_temp."Finding" WHERE "validTo" IS NULL AND state = 'muted') END`,
    columns: { reason: withoutPlaces },
  },
  // A report lists projects, so it is no longer a team's once one of them has gone to another.
  Report: {
    rows: `CASE WHEN concat(folder, ' ', label, ' ') IN ${members('selectors')} THEN NOT EXISTS (
      SELECT FROM json_array_elements(t.json::json -> 'projects') line WHERE line ->> 'project' NOT IN ${members('projectIds')}) END`,
    columns: { json: masked, html: masked, md: masked, csv: masked },
  },
  Review: {
    rows: `(owners <> '{}' AND owners <@ ${array('own')}) OR (remit <> '{}' AND remit <@ ${array('selectors')})`,
    columns: {
      body: masked,
      forecast: masked,
      projects: (column) => `ARRAY(SELECT id FROM unnest(${column}) id WHERE id IN ${members('projectIds')})`,
      containers: (column) => `ARRAY(SELECT name FROM unnest(${column}) name WHERE ${isIn('name', 'own')})`,
    },
  },
  ReviewBlocker: {
    rows: `"reviewSerial" IN (SELECT serial FROM pg_temp."Review")`,
    columns: { grounds: when(`NOT (${isHarmInSight})`, withoutChecks) },
  },
  Approval: {
    rows: `id IN (SELECT "approvalId" FROM pg_temp."ReviewBlocker")`,
    columns: { reason: withoutPlaces },
  },
  // Of another team's review too, or a change that it foretold would pass for one that nobody reviewed.
  ChangeReview: { rows: `EXISTS (SELECT FROM pg_temp."Change" WHERE id = t."changeId")` },
  ReviewFinding: { rows: `"reviewSerial" IN (SELECT serial FROM pg_temp."Review")` },
  FixTracking: { rows: `remit && ${array('selectors')}` },
  Poll: {
    rows: 'true',
    columns: {
      total: () => `least(total, jsonb_array_length(${setting('projectIds')}))`,
      leftOut: () => '0',
      totals: () => ownTotals,
      error: withoutPlaces,
    },
  },
  PollTask: { rows: isIn('name', 'own') },
  Config: { rows: 'true', columns: { body: withoutPlaces } },
  // These hold only ids and instants.
  FeedEvent: { rows: 'true' },
  Feed: { rows: 'true' },
  Flag: { rows: 'true' },
  Routine: { rows: 'true' },
  Webhook: { rows: 'false' },
  SkippedEntry: { rows: 'false' },
};

export interface Column {
  table: string;
  name: string;
  type: string;
}

export const columnsQuery = `SELECT relname AS table, attname AS name, format_type(atttypid, atttypmod) AS type
  FROM pg_attribute JOIN pg_class ON attrelid = oid
  WHERE relnamespace = 'public'::regnamespace AND relkind = 'r' AND attnum > 0 AND NOT attisdropped ORDER BY attnum`;

export function viewStatements(all: Column[]): string[] {
  const open = Object.entries(views).map(([table, { rows, columns = {} }]) => {
    const list = all
      .filter((column) => column.table === table)
      .map(({ name, type }) => `${columns[name]?.(`t."${name}"`, type) ?? `t."${name}"`} AS "${name}"`);
    return `CREATE TEMP VIEW "${table}" AS SELECT ${list.join(', ')} FROM public."${table}" t WHERE ${rows}`;
  });
  const closed = new Set(all.flatMap(({ table }) => (table in views ? [] : table)));
  // With no column, a query of such a table fails, where an empty answer could pass for a clean one.
  return [...open, ...[...closed].map((table) => `CREATE TEMP VIEW "${table}" AS SELECT WHERE false`)];
}

/** The session's settings from which the views read an extent. */
export function settingsOf(extent: Extent): Record<string, string> {
  const literal = (names: string[]): string => `{${names.map((name) => JSON.stringify(name)).join()}}`;
  return {
    ...Object.fromEntries(Object.entries(extent).map(([name, value]) => [name, JSON.stringify(value)])),
    ownNames: literal(extent.own),
    aboveNames: literal(extent.above),
    seenNames: literal([...extent.own, ...extent.above]),
  };
}

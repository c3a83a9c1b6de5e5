import { parse } from 'csv-parse/sync';

/** A check writes these when it is asked, from the stored evidence. A release may improve them. */
const advice = ['fix', 'fix.summary', 'explanation', 'expects', 'risk'];

function withoutAdvice(value) {
  if (Array.isArray(value)) return value.map(withoutAdvice);
  if (!(value instanceof Object)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([name, field]) => [
      name,
      advice.includes(name) ? field && typeof field : withoutAdvice(field),
    ]),
  );
}

/**
 * Release 2 credited a folder with a log that a logged write had turned off, until its poll reached each project.
 * The row that follows now begins in its place, on the word of the log.
 */
function withoutLateCredit(rows) {
  const isLateCredit = (row) =>
    row?.to === '2026-08-27T10:00:04.471Z' &&
    row.logType === 'DATA_READ' &&
    row.grantedBy.includes('folders/2');
  return rows.flatMap((row, index) => {
    if (isLateCredit(row)) return [];
    const before = rows[index - 1];
    return isLateCredit(before) ? { ...row, from: before.from, note: 'from the Admin Activity log' } : row;
  });
}

/** Release 2 also called a log kept until its poll read the sink, though a logged edit had dropped it by then. */
function withoutLateKeeping(rows) {
  const isLateKeeping = (row) =>
    row?.to === '2026-09-11T10:00:05.372Z' &&
    row.route === 'kept' &&
    row.project === 'shop' &&
    row.service === 'storage.googleapis.com';
  return rows.flatMap((row, index) => {
    if (isLateKeeping(row)) return [];
    return isLateKeeping(rows[index - 1]) ? { ...row, from: rows[index - 1].from } : row;
  });
}

/** What an upgrade must keep of an answer. An export may gain columns, and a stored report keeps every byte. */
export function storedPart(path, answer) {
  if (path.startsWith('/reports/')) return answer;
  if (path.startsWith('/evidence') && typeof answer === 'string')
    return withoutLateKeeping(withoutLateCredit(parse(answer, { columns: true, bom: true })));
  if (typeof answer === 'string') return withoutAdvice(parse(answer, { columns: true, bom: true }));
  // Release 1 sorted these by id, and not by the time that it showed.
  if (path === '/changes') return { ...answer, items: answer.items.toSorted((a, b) => a.id - b.id) };
  return withoutAdvice(answer);
}

/** The keys in Cloud Armor rules are the one thing that an upgrade takes out of answers. A version numbers them. */
export function withKeysHidden(answer, keys = []) {
  const json = JSON.stringify(answer).replace(/\(hidden \d+\)/g, '(hidden)');
  return JSON.parse(keys.reduce((rest, key) => rest.replaceAll(key, '(hidden)'), json));
}

import { gzipSync } from 'node:zlib';
import { stringify as toCsv } from 'csv-stringify/sync';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify as toYaml } from 'yaml';
import { parseEntry } from '@/lib/core/activity/entry';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { eachRecord } from '@/lib/sources/exports/records';
import { megabyte } from '@/lib/util/read-limited';
import { smallCloud } from '@/test/support/cloud';
import { contentsOf, flatten, lines, sample } from '@/test/support/imports';

const [grant, policyDenied] = JSON.parse(sample('log-with-policy-denied.json'));
const refused = {
  insertId: '0123',
  logName: grant.logName,
  timestamp: '2026-12-20T01:02:03.456789Z',
  operation: { id: 'operation-1', producer: 'compute.googleapis.com', last: true },
  protoPayload: {
    serviceName: 'compute.googleapis.com',
    methodName: 'v1.compute.firewalls.patch',
    resourceName: 'projects/shop-prod/global/firewalls/ssh',
    status: { code: 7 },
    authenticationInfo: {
      principalEmail: 'deploy@example.com',
      serviceAccountDelegationInfo: [{ firstPartyPrincipal: { principalEmail: 'kim@example.com' } }],
    },
    requestMetadata: { callerSuppliedUserAgent: 'Mozilla/5.0 (X11; Linux), "gzip"' },
  },
};
const entries = [grant, refused];

async function eventsIn(...bodies) {
  const contents = await contentsOf(...bodies);
  return contents.entries.map((entry) => parseEntry(entry, (name) => ({ name, publicName: name })));
}

const rows = entries.map((entry) => Object.fromEntries(flatten(entry)));
const csv = toCsv(rows, { header: true, columns: [...new Set(rows.flatMap(Object.keys))].sort() });

/** As `bq query --format=json` prints it: every column is there, and every value is text. */
function sinkRow({ protoPayload: { request, serviceData, status, ...payload }, operation, ...entry }) {
  return {
    ...entry,
    timestamp: entry.timestamp.replace('T', ' ').replace('Z', ' UTC'),
    textPayload: null,
    split: null,
    operation: operation ? { ...operation, first: null, last: 'true' } : null,
    protopayload_auditlog: {
      ...payload,
      status: status ? { code: String(status.code), message: null } : null,
      requestJson: request ? JSON.stringify(request) : null,
      responseJson: null,
      metadataJson: null,
      servicedata_v1_iam: serviceData ?? null,
    },
  };
}

const analyticsRow = ({
  protoPayload: { request, serviceData, ...payload },
  logName,
  timestamp,
  ...entry
}) => ({
  ...entry,
  log_name: logName,
  timestamp: timestamp.replace('T', ' ').replace('Z', ''),
  proto_payload: {
    audit_log: { ...payload, request: JSON.stringify(request), service_data: JSON.stringify(serviceData) },
  },
});

const message = (entry) => ({
  messageId: '1',
  data: Buffer.from(JSON.stringify(entry)).toString('base64url'),
});

describe('log entries', () => {
  it.each(['log-default-format.yaml', 'log-from-pubsub.json', 'log-with-policy-denied.json'])(
    'are read from %s',
    async (name) =>
      expect(await eventsIn(sample(name))).toMatchObject([
        {
          owner: 'projects/shop-prod',
          at: new Date('2026-12-20T00:00:00Z'),
          principal: 'ci@example.com',
          tool: 'Terraform',
          outcome: 'changed',
          blind: false,
          subjects: [expect.stringMatching(/^\+.*instanceAdmin.*kim@example.com/)],
        },
      ]),
  );

  it.each(
    Object.entries({
      "gcloud's YAML": entries.map((entry) => `---\n${toYaml(entry)}`).join(''),
      'a YAML list': toYaml(entries),
      "Logs Explorer's CSV": csv,
      'that CSV from a spreadsheet': `\ufeff${csv.replaceAll('\n', '\r\n').replace(',true,', ',TRUE,')}\r\n`,
      'times with a space and an offset': lines(entries).replace(
        '2026-12-20T00:00:00.000Z',
        '2026-12-20 02:00:00+02:00',
      ),
      "a sink's BigQuery rows": JSON.stringify(entries.map(sinkRow)),
      "Log Analytics' rows": lines(entries.map(analyticsRow)),
      'pushed messages': lines(entries.map((entry) => ({ message: message(entry), subscription: 's' }))),
      'a saved pull': JSON.stringify({ receivedMessages: entries.map((one) => ({ message: message(one) })) }),
      'indented pages, the first of them empty': [{}, { entries }]
        .map((page) => JSON.stringify(page, null, 2))
        .join('\n'),
      'the arrays of several commands': entries.map((entry) => JSON.stringify([entry], null, 2)).join('\n'),
    }),
  )('are the same from %s as from JSON', async (_, body) => {
    const expected = await eventsIn(lines(entries));
    expect(expected[1]).toMatchObject({
      failed: true,
      parts: 2,
      chain: ['kim@example.com'],
      tool: 'console',
    });
    expect(await eventsIn(body)).toEqual(expected);
  });

  it('of other kinds are skipped and counted, as are empty pages', async () => {
    const others = [
      policyDenied,
      { ...grant, logName: policyDenied.logName },
      { logName: 'projects/shop-prod/logs/stdout', textPayload: 'a\0b' },
      {
        logName: 'projects/shop-prod/logs/appengine.googleapis.com%2Frequest_log',
        protoPayload: { status: 200 },
      },
      { ...grant, logName: 'billingAccounts/1/logs/cloudaudit.googleapis.com%2Factivity' },
      { message: { messageId: '2', data: btoa('hello') } },
      {},
      { nextPageToken: 'next' },
      { entries: [] },
    ];
    expect(await contentsOf(lines([...others, grant]), '[]')).toMatchObject({
      entries: [{ insertId: 'a' }],
      ignored: others.length,
      logOwners: new Set(['projects/shop-prod']),
    });
  });
});

it('reads assets from YAML and from BigQuery rows', async () => {
  const assets = assetsOf(smallCloud().cloud, 'organizations/1', 'RESOURCE');
  const asRow = (asset) => ({
    ...asset,
    resource: { ...asset.resource, data: JSON.stringify(asset.resource.data) },
  });
  const parsedFrom = async (body) => [...(await contentsOf(body)).inventory.parsed.values()];
  const expected = await parsedFrom(lines(assets));
  expect(expected).not.toEqual([]);
  expect(await parsedFrom(assets.map((asset) => `---\n${toYaml(asset)}`).join(''))).toEqual(expected);
  expect(await parsedFrom(lines(assets.map(asRow)))).toEqual(expected);
});

it('joins a line, a line end and a character that chunks divide', async () => {
  const named = { ...grant, insertId: 'é' };
  const line = JSON.stringify(named);
  for (const before of [line.indexOf('é') + 1, Buffer.byteLength(line) + 1]) {
    const body = `${' '.repeat(megabyte - before)}${line}\r\n`;
    expect((await contentsOf(body)).entries).toMatchObject([{ insertId: 'é' }]);
    await expect(contentsOf(`${body}{`)).rejects.toThrow('Line 2 is not valid JSON');
  }
});

it('reads an array as JSON.parse does, however its lines are indented', async () => {
  const records = fc.array(fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })), {
    minLength: 1,
    maxLength: 5,
  });
  await fc.assert(
    fc.asyncProperty(
      records,
      fc.infiniteStream(fc.constantFrom('', '  ', '\t')),
      fc.boolean(),
      async (given, indents, isRagged) => {
        const even = JSON.stringify(given, null, 2);
        const text = isRagged ? even.replace(/^ */gm, () => indents.next().value) : even;
        const read = [];
        await eachRecord(Buffer.from(text), (record) => read.push(record));
        expect(JSON.stringify(read)).toBe(JSON.stringify(JSON.parse(text)));
      },
    ),
  );
});

describe('records that begin alike', () => {
  const alike = fc.letrec((tie) => ({
    record: fc.record({
      id: fc.oneof(fc.nat(), fc.constantFrom('},{"id":', '}\n{', '\\')),
      rest: fc.oneof(
        { maxDepth: 2 },
        fc.jsonValue({ maxDepth: 1 }),
        fc.array(tie('record'), { maxLength: 3 }),
      ),
    }),
  })).record;
  const records = fc.array(
    fc.oneof({ arbitrary: alike, weight: 9 }, { arbitrary: fc.constant({ other: 1 }), weight: 1 }),
    {
      minLength: 2,
      maxLength: 12,
      size: 'max',
    },
  );
  const layouts = fc.constantFrom(
    { indent: 0, start: '[', between: ',', end: ']' },
    { indent: 0, start: '\n[\n', between: ',\n', end: '\n]\n' },
    { indent: 2, start: '[\r\n', between: ',\r\n', end: '\r\n]' },
    { indent: 2, start: '\n', between: '\n', end: '' },
  );
  const cuts = fc.integer({ min: 1, max: 2000 });

  async function* inChunks(text, size) {
    const bytes = Buffer.from(text);
    for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
  }
  const textsOf = (given, { indent }) => given.map((record) => JSON.stringify(record, null, indent));
  const lineAfter = (texts, { start, between }) => (start + texts.join(between)).split('\n').length;

  it('are read as they were written, wherever the chunks are cut', () =>
    fc.assert(
      fc.asyncProperty(records, layouts, cuts, async (given, layout, size) => {
        const text = layout.start + textsOf(given, layout).join(layout.between) + layout.end;
        const read = [];
        await eachRecord(inChunks(text, size), (record) => read.push(record));
        expect(JSON.stringify(read)).toBe(JSON.stringify(given));
      }),
    ));

  it('are refused with the line of the fault', () =>
    fc.assert(
      fc.asyncProperty(records, layouts, cuts, fc.nat(), async (given, layout, size, choice) => {
        const [texts, index] = [textsOf(given, layout), choice % given.length];
        const read = (take) =>
          eachRecord(inChunks(layout.start + texts.join(layout.between) + layout.end, size), take);
        const line = lineAfter(texts.slice(0, index + 1), layout);
        let count = 0;
        const refuseOne = () => {
          if (count++ === index) throw new Error('no');
        };
        await expect(read(refuseOne)).rejects.toThrow(`Line ${line} cannot be used`);
        texts[index] = texts[index].replace(/\}$/, ':}');
        await expect(read(() => undefined)).rejects.toThrow(`Line ${line} is not valid JSON`);
      }),
    ));

  it('need their commas, wherever the chunks are cut', async () => {
    const text = '[{"id":1}, {"id":2}, {"id":3} {"id":4}, {"id":5}]';
    for (let size = 1; size <= text.length; size++)
      await expect(eachRecord(inChunks(text, size), () => undefined)).rejects.toThrow(
        'Line 1 is not valid JSON',
      );
  });
});

describe('a bad file', () => {
  const withRequest = (json) => JSON.stringify(grant).replace('{"etag":"BwY="}', json);
  const nested = (depth) => withRequest(`${'{"a":'.repeat(depth)}1${'}'.repeat(depth)}`);
  // Each member of a gzip file unzips in its turn, so this is 1.7 GB.
  const gzipped = (line) => Buffer.concat(Array(1700).fill(gzipSync(Buffer.alloc(megabyte, line))));

  it.each([
    ['gzipped newlines', gzipped('\n'), 'It holds little but empty lines'],
    ['gzipped empty pages', gzipped('{}\r\n'), 'It holds little but empty lines'],
    [
      'gzipped empty pages in an array',
      Buffer.concat([gzipSync('['), gzipped('{ },')]),
      'It holds little but empty lines',
    ],
    [
      'gzipped newlines in an array',
      Buffer.concat([gzipSync('['), gzipped('\n')]),
      'It holds little but empty lines',
    ],
    ['gzipped empty documents', gzipped('---\n'), 'It holds little but empty lines'],
    ['a NUL', `\n${lines([{ ...grant, insertId: 'a\0' }])}`, /Line 2 cannot be used: it holds a NUL/],
    ['an encoded NUL', lines([{ ...grant, logName: grant.logName.replace('shop', '%00') }]), 'holds a NUL'],
    ['half a character', withRequest('{"etag":"\\ud800"}'), 'half of a surrogate pair'],
    ['deep nesting', nested(500), 'Line 1 cannot be used: it is nested too deeply'],
    ['deeper nesting', nested(100_000), 'Line 1 cannot be used: it is nested too deeply'],
    ['YAML that holds itself', 'entries: &all [*all]', 'nested too deeply'],
    [
      'broken YAML',
      `${sample('log-default-format.yaml')}---\na: 1\nsecret: "x`,
      /Line 2\d is not valid YAML/,
    ],
    ['a short row', `\n${csv}secret,2\n`, /^file-0: Line 5 is not valid CSV, or is cut off. Nothing/],
    ['a date that a spreadsheet rewrote', csv.replace(grant.timestamp, '12/20/2026'), /Line 2.*timestamp/],
    ['a table', 'TIMESTAMP  METHOD_NAME\n', 'gcloud logging read --format=json'],
  ])('is refused with its cause: %s', (_, body, cause) => expect(contentsOf(body)).rejects.toThrow(cause));
});

describe('a log type in a policy', () => {
  const withType = (type) =>
    contentsOf(String(sample('iam-export-only.json')).replace('"log_type":1', `"log_type":${type}`));

  it.each(['"n/a"', 'null', '""', '"data_read"', '1.5'])('is refused where it is %s', (type) =>
    expect(withType(type)).rejects.toThrow(/Line 1 cannot be used: .*logType: must be one of ADMIN_READ/),
  );

  it.each(['"ADMIN_WRITE"', '4'])('may be one that Google adds, such as %s', async (type) =>
    expect((await withType(type)).assets).toBe(2),
  );
});

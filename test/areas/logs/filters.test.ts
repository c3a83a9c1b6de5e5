import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { carriesAuditLogs } from '@/lib/areas/logs/model/audit-sinks';
import { shareOf } from '@/lib/areas/logs/model/share';
import { canonicalFilter } from '@/lib/areas/logs/model/filter-canonical';
import { dataAccessLog } from '@/lib/areas/logs/model/entries';
import { matching } from '@/lib/areas/logs/model/filter-match';
import { deepestNesting, parseFilter } from '@/lib/areas/logs/model/filter-syntax';
import { sinkModel } from '@/lib/areas/logs/model/sink';
import { describeChange } from '@/lib/core/effects';

const entries = {
  logId: dataAccessLog,
  source: ['projects/shop-prod', 'projects/77'],
  services: ['storage.googleapis.com'],
};
const expand = (filter) =>
  filter
    .replaceAll('$A', 'cloudaudit.googleapis.com')
    .replaceAll('$S', 'protoPayload.serviceName')
    .replaceAll('$T', 'type.googleapis.com/google.cloud.audit.AuditLog');
const shareIn = (filter, of = entries) => shareOf(matching(expand(filter), of));
const sinkOf = (filter) =>
  sinkModel.parse({ name: 's', destination: 'storage.googleapis.com/b', filter: expand(filter) });

// Model-labelled.
const cases = {
  all: [
    '',
    ' -- nothing but a comment',
    'NOT LOG_ID("$A/activity") AND NOT LOG_ID("$A/system_event")',
    '$S="run.googleapis.com" OR $S="storage.googleapis.com"',
    "log_id('$A/data_access')",
    'logName: /logs/$A%2Fpolicy OR logName: /logs/$A%2Fdata_access',
    '-logName : "/shop-logs/"',
    'protoPayload.@type = "$T"',
    'protoPayload."@type" = "$T"',
    'logName:("projects/shop-dev/" OR "projects/shop-prod/")',
    'logName:("shop" AND NOT "dev")',
    'logName:projects/shop',
    'source(projects/shop-prod) -- log_id("syslog")',
    'source("projects/77")',
    'NOT jsonPayload.level="debug"',
    'proto_payload.service_name=STORAGE.googleapis.com',
    'logName=~"^projects/\\w+-prod/.*data_access$"',
    'severity>=ERROR OR severity<ERROR',
    'severity>=DEFAULT sample(insertId, 1)',
    '$S:*',
    'a',
    'resource.type = gcs_bucket',
    'resource.labels.project_id=~"-prod$"',
    'protoPayload.methodName=~"^storage\\."',
    'resource.type!="k8s_container"',
    'severity>DEBUG',
    'sample(insertId, 0.5) OR NOT sample(insertId, 0.1)',
    'httpRequest.status<400',
  ],
  none: [
    'logName = "projects/shop-prod/logs/$A%2Factivity" AND protoPayload.methodName = ("x.Create")',
    'log_id("$A/policy") OR log_id("$A/activity")',
    'logName:dns',
    '(protoPayload.@type=$T) AND NOT ($S:"storage")',
    'log_id("$A%2Fdata_access")',
    'logName:"$A/data_access"',
    'log_id("$A/activity") AND severity=ERROR OR log_id("$A/data_access")',
    'logName =~ "DATA_ACCESS$"',
    'logName !~ "data_access"',
    'source(folders/42)',
    'jsonPayload.level!="debug"',
    'textPayload:*',
    'httpRequest:*',
    'httpRequest.status>=200',
    'resource.labels.namespace_name!="batch"',
    'resource.labels.project_id="shop-dev"',
    'labels."k8s-pod/app"="web"',
    'protoPayload.methodName:"SetIamPolicy"',
    'protoPayload.methodName="storage.buckets.create"',
    'protoPayload.methodName:"Decrypt"',
    'protoPayload.methodName="storage.objects.get" protoPayload.methodName:"list"',
    'protoPayload.status.code!=0 severity=INFO',
  ],
  some: [
    'severity >= WARNING',
    'NOT (protoPayload.methodName:"objects.get")',
    'protoPayload.methodName="storage.managedFolders.get"',
    'ip_in_net(protoPayload.requestMetadata.callerIp, "10.0.0.0/8")',
    'severity>=ERROR resource.type=gcs_bucket',
    'sample(insertId, 0.99999)',
    'protoPayload.resourceName:"projects/_/buckets/cache/"',
    'sample(insertId, 0.5) (severity=ERROR OR "payroll")',
    'logName:"$A" sample(insertId, 0.1)',
    '-protoPayload.authenticationInfo.principalEmail:"robot@"',
  ],
  unknown: [
    'protoPayload.metadata.@type="example.Violation"',
    '"payroll"',
    'sample(resource.type, 0.5)',
    'cast(timestamp, STRING, TIME_ZONE("UTC")) =~ "^2025"',
    'logName=~"(?=lookahead)"',
    'logName:"data_access',
    '(logName:data_access',
    'logName:data_access AND',
    'severity>=ERROR protoPayload.request.name:payroll',
    'protoPayload.methodName=~"(?=lookahead)"',
    'protoPayload.resourceName:"payroll"',
  ],
};

describe('what a filter matches of the Data Access log of Cloud Storage in shop-prod', () => {
  const rows = Object.entries(cases).flatMap(([share, filters]) => filters.map((filter) => [share, filter]));
  it.each(rows)('is %s for %s', (share, filter) => {
    expect([shareIn(filter), shareIn(canonicalFilter(expand(filter)))]).toEqual([share, share]);
  });

  it('takes a lower-case or for a search word', () => {
    expect(shareIn('logName:dns or logName:data_access')).toBe('none');
  });

  it('is some where only one of the names of a service matches', () => {
    const iam = { ...entries, services: ['iam.googleapis.com', 'iamcredentials.googleapis.com'] };
    expect(shareIn('$S="iam.googleapis.com"', iam)).toBe('some');
    expect(shareIn('$S=("iam.googleapis.com" OR "iamcredentials.googleapis.com")', iam)).toBe('all');
  });

  it.each([
    ['protoPayload.request.@type="type.googleapis.com/google.cloud.sql.audit.v1.PgAuditEntry"', 'cloudsql'],
    ['protoPayload.request.@type="type.googleapis.com/google.spanner.v1.ReadRequest"', 'spanner'],
    ['protoPayload.metadata.tableDataRead:*', 'bigquery'],
    ['resource.type=gce_instance resource.labels.instance_id="7"', 'compute'],
    ['protoPayload.methodName=~"^(Encrypt|Decrypt)$"', 'cloudkms'],
    ['protoPayload.methodName:"google.monitoring.v3"', 'monitoring'],
    ['protoPayload.methodName=~"^(io\\.k8s|org\\.example)"', 'container'],
    ['protoPayload.authenticationInfo.principalEmail:"system:node"', 'container'],
    ['severity<=DEBUG', 'container'],
    ['protoPayload.resourceName:("livez" OR "readyz")', 'container'],
    ['resource.labels.cluster_name="dev"', 'container'],
    ['resource.type="cloud_composer_environment" severity<ERROR', 'composer'],
    ['resource.type=cloud_scheduler_job', 'cloudscheduler'],
    ['resource.type:"fleetengine.googleapis.com"', 'fleetengine'],
    ['NOT resource.type!="workflows.googleapis.com/Workflow"', 'workflows'],
  ])('is some for %s of %s alone', (filter, owner) => {
    const apis = [...new Set([owner, 'cloudsql', 'compute', 'container', 'storage', 'redis'])];
    const shares = apis.map((api) => {
      const services = [`${api}.googleapis.com`, ...(api === 'container' ? ['k8s.io'] : [])];
      return shareIn(filter, { ...entries, services });
    });
    expect(shares).toEqual(apis.map((api) => (api === owner ? 'some' : 'none')));
  });

  it('ends on a pattern that would hang a backtracking engine', () => {
    expect(shareIn('logName=~"^(.*.*)*(.+)+!$"')).toBe('none');
  });
});

describe('the parser', () => {
  it.each([
    ['(', 'a', ')'],
    ['NOT (', 'a', ')'],
    ['f(', 'a', ')'],
    ['a=(', 'a', ')'],
  ])('bounds the depth of %s', (open, inner, close) => {
    expect(parseFilter(open.repeat(2000) + inner + close.repeat(2000))).toBeUndefined();
    expect(parseFilter(open.repeat(deepestNesting - 1) + inner)).toBeUndefined();
  });

  it('takes the deepest and the longest that it allows', () => {
    expect(shareIn(`${'('.repeat(deepestNesting)}logName:shop${')'.repeat(deepestNesting)}`)).toBe('all');
    expect(shareIn(`${'NOT '.repeat(4001)}logName:shop`)).toBe('none');
    expect(shareIn(Array.from({ length: 2000 }, (_, index) => `x=${index}`).join(' '))).toBe('unknown');
  });

  it('never throws, and gives a canonical form that means the same and is its own', () => {
    const pieces = fc.constantFrom(
      ...[
        '(',
        ')',
        ' ',
        ' ',
        ' AND ',
        ' OR ',
        'NOT ',
        '-',
        '--',
        '\n',
        '"',
        "'",
        '\\',
        ':',
        '=',
        '=~',
        '>=',
        '*',
        ',',
      ],
      ...[
        'logName',
        'severity',
        'a.b',
        'log_id(',
        'sample(insertId,',
        '0.5',
        'ERROR',
        'shop',
        '"x y"',
        '$S',
        'İ',
      ],
      ...['logName:shop', 'logName:dns', ' severity>INFO ', ' x=(a OR b) ', 'constructor', '__proto__'],
    );
    const texts = fc.oneof(
      fc.array(pieces, { maxLength: 12 }).map((parts) => expand(parts.join(''))),
      fc.string({ unit: 'binary' }),
    );
    fc.assert(
      fc.property(texts, (text) => {
        const canonical = canonicalFilter(text);
        expect(shareIn(canonical)).toBe(shareIn(text));
        expect(canonicalFilter(canonical)).toBe(canonical);
      }),
      { seed: 14, numRuns: 1500 },
    );
  });
});

describe('a change of filter', () => {
  const changeOf = (before, after) => describeChange(sinkModel, sinkOf(before), sinkOf(after));

  it.each([
    ['LOG_ID("$A/activity") AND severity>=ERROR', "severity >= error\n  log_id('$A/activity') -- why"],
    ['$S=(a OR b)', '(($S="b") OR proto_payload.service_name=A)'],
    ['NOT (a:b OR c:d)', '-a:b -c:d'],
    ['a:b AND (c:d AND a:b)', 'c:d NOT NOT a:b'],
    ['sample(insertId, 0.10)', 'SAMPLE(insert_id,.1)'],
  ])('is none from %s to %s', (before, after) => {
    expect(sinkOf(before)).toEqual(sinkOf(after));
  });

  it.each([
    ['a:1 b:2 OR c:3', '(a:1 b:2) OR c:3'],
    ['a=~"X"', 'a=~"x"'],
    ['a!=b', 'NOT a=b'],
    ['labels.Team=a', 'labels.team=a'],
    ['a:*', 'a:"*"'],
  ])('is one from %s to %s', (before, after) => {
    expect(changeOf(before, after).summary).toMatch(/^Log sink s: filter .+ → .+/);
  });
});

it.each([
  ['', true],
  ['logName="projects/other/logs/$A%2Factivity"', true],
  ['$S="run.googleapis.com"', true],
  ['log_id("$A/activity") protoPayload.methodName:SetIamPolicy', true],
  ['log_id("requests")', false],
  ['jsonPayload.level=debug', false],
  ['resource.type=k8s_container', false],
  ['resource.type=gcs_bucket', true],
  ['resource.type=global', undefined],
])('a sink with the filter %j carries audit logs: %s', (filter, carries) => {
  expect(carriesAuditLogs(sinkOf(filter))).toBe(carries);
});

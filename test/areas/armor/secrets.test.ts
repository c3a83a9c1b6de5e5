import { describe, expect, it } from 'vitest';
import { diffPolicies } from '@/lib/areas/armor/model/diff';
import { secretsOf, withoutSecrets } from '@/lib/areas/armor/model/secrets';
import { simulate } from '@/lib/areas/armor/model/simulate';
import { requestSchema } from '@/lib/areas/armor/model/simulation-schema';
import { armorRule } from '@/lib/simulator/model/resources';
import { logged, replayOf, webPolicy } from '@/test/support/requests';

const keys = ['Old9f8a7c6d5e4f3a2b1', 'New1a2b3c4d5e6f7a8b9'];
const matching = (expression) => (key) => armorRule(1, 'deny(403)', expression.replaceAll('KEY', key));

describe('a secret in a rule', () => {
  it.each([
    ...[
      "request.headers['authorization'] == 'Bearer KEY'",
      "'KEY' != request.headers['x-api-key']",
      "!has(request.headers['x-key']) || request.headers['x-key'].lower().startsWith('KEY')",
      "request.headers['cookie'].contains('a=b; session=KEY && c')",
      "request.headers['x-token'].matches('^(KEY|a\\\\.\"b)$')",
      "request.headers['x-token'] in ['a', 'KEY']",
      "request.headers['x-from-cdn'] == 'KEY'",
      "request.headers['user-agent'] == 'Monitor/KEY'",
      "request.headers.apikey == 'KEY'",
      "request.headers['x-auth'].base64Decode() == R'''KEY'''",
      "request.params.key == 'KEY'",
      "request.query.contains('api_key=KEY')",
      "request.path == '/hooks/KEY'",
      "request.headers['x-api-key'] === 'KEY",
    ].map((expression) => [expression, matching(expression)]),
    [
      'an added header',
      (key) =>
        armorRule(1, 'allow', ['192.0.2.0/24'], {
          description: `Sends ${key}`,
          headerAction: { requestHeadersToAdds: [{ headerName: 'x-a', headerValue: key }] },
        }),
    ],
    [
      'a header that is added in a way that is not known',
      (key) =>
        armorRule(1, 'allow', ['*'], { headerAction: { responseHeadersToAdds: [{ headerValue: key }] } }),
    ],
    [
      'a redirect',
      (key) =>
        armorRule(1, 'redirect', ['*'], {
          redirectOptions: { type: 'EXTERNAL_302', target: `https://a/?token=${key}` },
        }),
    ],
  ])('is seen to change and is never shown: %s', (_, ruleOf) => {
    const [before, after] = keys.map((key) => webPolicy([ruleOf(key)]));
    const rotation = diffPolicies(before, after);
    const versions = withoutSecrets([before, after]);
    const shown = [
      rotation,
      versions,
      diffPolicies(webPolicy([]), after),
      diffPolicies(before, webPolicy([])),
      simulate(after, requestSchema.parse({ ip: '192.0.2.1' })),
      replayOf(after, [logged(), logged({ url: `https://a/hooks/${keys[1]}?api_key=${keys[1]}` })])
        .undecidedBy,
    ];
    expect(JSON.stringify(shown)).not.toMatch(new RegExp(keys.join('|')));
    expect(rotation.changes).toMatchObject([
      { real: true, text: expect.stringContaining('a secret changed') },
    ]);
    expect(versions[0]).not.toEqual(versions[1]);
    expect(secretsOf(after).join()).toContain(keys[1]);
  });

  it.each(['/hooks/KEY', '/?token=KEY'])('decides a replay of %s, whose examples leave it out', (path) => {
    const rule = matching("request.path == '/hooks/KEY' || request.query == 'token=KEY'")(keys[0]);
    const replay = replayOf(
      webPolicy([rule]),
      keys.map((key) => logged({ url: `https://a${path.replace('KEY', key)}` })),
    );
    expect(replay).toMatchObject({ unchanged: 1, changed: [{ count: 1 }] });
    expect(JSON.stringify(replay)).not.toContain(keys[0]);
  });
});

it.each([
  "request.headers['user-agent'].contains('Mozilla/5.0 (compatible; Googlebot/2.1)')",
  "request.headers['host'] == 'auth.example.com' && request.path.startsWith('/v2/reset-password-request')",
  "has(request.headers['authorization']) && origin.region_code == 'US'",
  "request.headers['x-api-key'] == '' || request.headers['x-env'] == 'staging'",
  "request.query.contains('keyword=shoes') || origin.tls_ja3_fingerprint == 'e7d705a3286e19ea42f587b344ee6865'",
])('%s holds no secret', (expression) => {
  expect(secretsOf(webPolicy([matching(expression)('')]))).toEqual([]);
});

it('names the key of a rate limit that counts all requests together', () => {
  const [before, after] = ['IP', 'ALL'].map((enforceOnKey) =>
    webPolicy([
      armorRule(1, 'throttle', ['*'], { rateLimitOptions: { enforceOnKey, conformAction: 'allow' } }),
    ]),
  );
  expect(diffPolicies(before, after).changes).toMatchObject([{ text: 'rule 1: rate-limit key IP → ALL' }]);
});

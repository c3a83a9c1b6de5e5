import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { parse } from 'yaml';
import { guardedServer, sshFrom } from '@/test/support/guarded-server';
import { plannedCloud } from '@/test/support/planned-cloud';
import { launch, runCommand, scratchFolder, sharedCleanUp } from '@/test/support/process';

const { cleanUp, runCleanUp } = sharedCleanUp();
const [risky, harmless] = [sshFrom('0.0.0.0/0'), sshFrom('35.235.240.0/20')];
const link = 'https://code.example.com/infra/pull/7';
let server, bin;

beforeAll(async () => {
  server = await guardedServer(plannedCloud(), {}, cleanUp);
  bin = join(scratchFolder(cleanUp), 'plumbline-plan.mjs');
  writeFileSync(bin, await (await fetch(`${server.url}/plumbline-plan.mjs`)).text());
});
afterAll(runCleanUp);

const start = (args, { env, url = server.url, ...options }) =>
  launch(['-', '--server', url, ...args], { PLUMBLINE_TOKEN: server.token, ...env }, { bin, ...options });

/** Stands before the server. `answer` gives a status and headers, or nothing to pass the request on. */
function proxy(answer) {
  const front = createServer(async (request, response) => {
    const body = Buffer.concat(await request.toArray());
    const own = answer(request);
    if (own) return response.writeHead(...own).end();
    const headers = { authorization: request.headers.authorization };
    const passed = await fetch(server.url + request.url, { method: 'POST', headers, body });
    response.writeHead(passed.status).end(await passed.text());
  });
  onTestFinished(() => front.close());
  const listen = async (port = 0) => (
    await once(front.listen(port, '127.0.0.1'), 'listening'),
    front.address().port
  );
  return { front, listen };
}

describe('the client that the server hands out', () => {
  it('is under 1 MB, runs with nothing beside it, and reviews as the command does', async () => {
    expect(readFileSync(bin).length).toBeLessThan(1e6);
    for (const [input, code] of [
      [risky, 2],
      [harmless, 0],
    ]) {
      const [client, command] = await Promise.all([
        start(['--json'], { input }).ended,
        runCommand(['plan', '-', '--json'], server.env, { input }),
      ]);
      expect(client).toMatchObject({ code, stderr: '' });
      expect(JSON.parse(client.stdout)).toEqual({
        ...JSON.parse(command.stdout),
        reviewedAt: expect.any(String),
      });
    }
  });

  it('says how to make a plan when given anything but JSON', async () => {
    expect(await start([], { input: 'resource "google_project" "a" {}' }).ended).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Standard input: It is not JSON\. .*terraform show -json/),
    });
  });

  it('passes IAP with an ID token, and says when one is wanted', async () => {
    const port = await proxy(({ headers }) =>
      headers['proxy-authorization'] === 'Bearer id-token'
        ? undefined
        : [302, { location: '/sign-in', 'x-goog-iap-generated-response': 'true' }],
    ).listen();
    const ask = (env) => start([], { input: risky, url: `http://127.0.0.1:${port}`, env }).ended;
    expect(await ask({ PLUMBLINE_IAP_TOKEN: 'id-token\n' })).toMatchObject({ code: 2, stderr: '' });
    expect(await ask({})).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Set PLUMBLINE_IAP_TOKEN'),
    });
  });

  it('waits while the server is down and while it starts', async () => {
    const answers = [[503]];
    const { front, listen } = proxy(() => answers.pop());
    const port = await listen();
    await once(front.close(), 'close');
    const options = { input: risky, url: `http://127.0.0.1:${port}` };
    expect(await start(['--retry-for', '1'], options).ended).toMatchObject({ code: 1, stdout: '' });

    const running = start([], options);
    await vi.waitFor(() => expect(running.output.stderr).toContain('is not ready'), { timeout: 30_000 });
    await listen(port);
    expect(await running.ended).toMatchObject({ code: 2, stdout: expect.stringContaining('Risky') });
    expect(answers).toEqual([]);
  });

  it("puts each blocker at its resource's line, in SARIF and in GitLab's report", async () => {
    const cwd = scratchFolder();
    mkdirSync(join(cwd, 'live net'));
    writeFileSync(
      join(cwd, 'live net/main.tf'),
      '\ufeff# Rules\r\n\r\nresource "google_compute_firewall" "ssh" {\r\n}\r\n',
    );
    async function reports(input, source) {
      const args = ['--sarif', 'a.sarif', '--code-quality', 'b.json', '--source', source, '--json'];
      const { stdout } = await start(args, { input, cwd }).ended;
      const read = (name) => JSON.parse(readFileSync(join(cwd, name), 'utf8'));
      return [read('a.sarif').runs[0].results, read('b.json'), JSON.parse(stdout).blockers[0]?.id];
    }
    const [results, issues, id] = await reports(risky, 'live net');
    const physicalLocation = { artifactLocation: { uri: 'live%20net/main.tf' }, region: { startLine: 3 } };
    expect(results).toMatchObject([
      { ruleId: 'firewall.open-to-internet', level: 'error', locations: [{ physicalLocation }] },
    ]);
    expect(issues).toMatchObject([
      { fingerprint: id, location: { path: 'live net/main.tf', lines: { begin: 3 } } },
    ]);
    expect((await reports(risky, '.'))[1]).toMatchObject([{ location: { path: 'plan.json' } }]);
    expect(await reports(harmless, '.')).toEqual([[], [], undefined]);
  });

  it('never writes a report over a plan', async () => {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, 'plan.json'), risky);
    const { code, stderr } = await start(['plan.json', '--sarif', './plan.json'], { input: harmless, cwd })
      .ended;
    expect([code, stderr]).toEqual([1, expect.stringContaining('would overwrite this plan')]);
    expect(readFileSync(join(cwd, 'plan.json'), 'utf8')).toBe(risky);
  });
});

describe('the recipes for CI', () => {
  const recipes = [...readFileSync('docs/plans.md', 'utf8').matchAll(/```yaml\n([^]*?)```/g)].map(
    ([, text]) => parse(text),
  );
  const recipeWith = (key) => recipes.find((recipe) => recipe[key])[key];
  const action = parse(readFileSync('deploy/github-action/action.yml', 'utf8')).runs.steps[0];
  const curl = spawnSync('sh', ['-c', 'command -v curl'], { encoding: 'utf8' }).stdout.trim();
  const programs = {
    terraform: 'cat plan.json',
    gh: 'case "$*" in *body=@*) cp plumbline-review.md posted;; esac',
    curl: `case "$*" in *body@*) cp review.md posted;; *) exec ${curl} "$@";; esac`,
  };

  it.each([
    ['GitHub Actions', () => action.run, 2],
    ['GitLab', () => recipeWith('plan-review').script.join('\n'), 2],
    ['Atlantis', () => recipeWith('workflows').default.plan.steps.at(-1).run, 0],
  ])('record a review and report it, on %s', (_, script, whenRisky) => {
    function run(plan) {
      const folder = scratchFolder();
      for (const [name, body] of Object.entries(programs))
        writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode: 0o755 });
      writeFileSync(join(folder, 'plan.json'), plan);
      const env = {
        ...{
          PATH: `${folder}:${process.env.PATH}`,
          PLUMBLINE_URL: server.url,
          PLUMBLINE_TOKEN: server.token,
        },
        ...{
          PLAN: 'plan.json',
          SOURCE: '.',
          LINK: link,
          COMMIT: 'abc123',
          RUNNER_TEMP: folder,
          GITHUB_STEP_SUMMARY: 'summary',
        },
        ...{ CI_MERGE_REQUEST_PROJECT_URL: link, CI_MERGE_REQUEST_IID: '7', CI_COMMIT_SHA: 'abc123' },
        ...{ PULL_URL: link, HEAD_COMMIT: 'abc123' },
      };
      const { status, stdout } = spawnSync('bash', ['-e', '-o', 'pipefail', '-c', script()], {
        cwd: folder,
        encoding: 'utf8',
        env,
      });
      const posted = join(folder, 'posted');
      return [status, existsSync(posted) ? readFileSync(posted, 'utf8') : stdout];
    }
    expect([risky, harmless, '{'].map(run)).toEqual([
      [whenRisky, expect.stringMatching(/Risky[^]*\/reviews\//)],
      [0, expect.stringContaining('No risk found')],
      [1, ''],
    ]);
  });
});

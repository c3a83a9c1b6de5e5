import { copyFileSync, existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import pg from 'pg';
import { describe, expect, it, onTestFinished } from 'vitest';
import { writePolicy } from '@/lib/simulator/model/activity';
import { assetsOf } from '@/lib/simulator/routes/assets';
import { errors } from '@/lib/simulator/model/errors';
import { callsAbout, serveCloud, smallCloud } from '@/test/support/cloud';
import { createDatabase } from '@/test/support/database';
import { lines } from '@/test/support/imports';
import { eventually } from '@/test/support/plumbline';
import { launch, runCommand, scratchFolder, startServer } from '@/test/support/process';

describe('the one-shot commands', () => {
  it('poll and report without a server, with exit codes as Terraform has them', async () => {
    const { cloud, app } = smallCloud();
    const env = { ...(await serveCloud(cloud)).env, DATABASE_URL: await createDatabase() };
    expect(await runCommand(['findings', '--fail-on', 'low'], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('No poll'),
    });
    expect(await runCommand(['poll'], env)).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Read 2 of 2 projects'),
    });

    app.firewalls = [];
    const second = await runCommand(['poll', '--json'], env);
    expect([second.code, JSON.parse(second.stdout).changes]).toMatchObject([2, [{ type: 'deleted' }]]);
    expect((await runCommand(['findings', '--fail-on', 'high'], env)).code).toBe(0);
    const failing = await runCommand(
      ['findings', '--json', '--fail-on', 'medium', '--project', app.number],
      env,
    );
    expect([failing.code, JSON.parse(failing.stdout).items.length]).toEqual([2, 3]);

    cloud.faults.push({ match: /./, outcome: errors.unauthenticated() });
    expect(await runCommand(['poll'], env)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Nothing could be read'),
    });
    const { asOf } = JSON.parse(failing.stdout);
    for (const command of ['findings', 'fixes'])
      expect(await runCommand([command, '--fail-on', 'critical'], env)).toMatchObject({
        code: 1,
        stdout: expect.stringContaining(`as of ${asOf}`),
        stderr: expect.stringContaining(`The last real reading was at ${asOf}`),
      });
  });

  it('do not pass a gate on an import of log entries alone', async () => {
    const { cloud, app } = smallCloud();
    const env = { DATABASE_URL: await createDatabase() };
    const gate = (records) =>
      runCommand(['import', '-', '--fail-on=critical'], env, { input: lines(records) });
    expect(await gate([writePolicy(cloud, app, { principal: 'pat@example.com' })])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('too little to go by'),
    });
    expect((await gate(assetsOf(cloud, 'organizations/1', 'RESOURCE'))).code).toBe(0);
  });

  it.each([
    ['SIGINT', ['import'], lines(assetsOf(smallCloud().cloud, 'organizations/1', 'RESOURCE'))],
    ['SIGTERM', ['config', 'apply'], 'ownerLabel: team'],
  ])('stop at %s in the middle of %s, and store nothing', async (signal, command, input) => {
    const env = { DATABASE_URL: await createDatabase() };
    await runCommand(['token', 'list'], env);
    const client = new pg.Client(env.DATABASE_URL);
    await client.connect();
    onTestFinished(() => client.end());
    const count = async (rows) => (await client.query(`SELECT FROM ${rows}`)).rowCount;

    // Both commands write this table last.
    await client.query('BEGIN; LOCK "AdminAction"');
    const running = launch([...command, '-'], env, { input });
    await eventually(async () =>
      expect(
        await count(`pg_locks WHERE NOT granted AND pg_backend_pid() = ANY(pg_blocking_pids(pid))`),
      ).toBe(1),
    );
    expect(await running.stop(signal)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('Stopped.'),
    });
    await client.query('COMMIT');
    await eventually(async () =>
      expect(
        await count(
          `pg_locks WHERE relation = '"AdminAction"'::regclass AND database = (SELECT oid FROM pg_database WHERE datname = current_database())`,
        ),
      ).toBe(0),
    );
    expect([await count('"Node"'), await count('"Config"')]).toEqual([0, 0]);
  });

  it('warn of a token that would see nothing', async () => {
    const { cloud, app } = smallCloud();
    app.labels = { team: 'payments' };
    const env = { ...(await serveCloud(cloud)).env, DATABASE_URL: await createDatabase() };
    await runCommand(['poll'], env);
    const create = (limit) => runCommand(['token', 'create', '--role=viewer', limit], env);
    expect(await create('--label=team=paymnts')).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^plb_\S+\n$/),
      stderr: expect.stringMatching(/sees nothing.*Did you mean team=payments/),
    });
    expect((await create('--folder=folders/9')).stderr).toContain('sees nothing');
    expect((await create('--label=team=payments')).stderr).toBe('');
  });

  it("tell a quota-project fault from a project's own, in doctor", async () => {
    const { cloud } = smallCloud();
    const { env } = await serveCloud(cloud);
    expect(await runCommand(['doctor'], env)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^Postgres: .*\nEvery read works in 2 projects\.\n$/),
    });
    cloud.faults.push(
      { match: /firewalls/, outcome: errors.denied('compute.firewalls.list') },
      { match: /\/services/, outcome: errors.serviceDisabled('serviceusage.googleapis.com', '555') },
    );
    const { code, stdout } = await runCommand(['doctor'], env);
    expect(code).toBe(1);
    expect(stdout).toContain('gcloud services enable serviceusage.googleapis.com --project=555');
    expect(stdout).toMatch(
      /gcloud projects add-iam-policy-binding app .*roles\/compute.viewer[^]*compute.firewalls.list/,
    );

    cloud.faults = [{ match: /\/(sinks|buckets)\?/, outcome: errors.denied() }];
    const old = await runCommand(['doctor'], env);
    expect(old.stdout).toMatch(/need logging.buckets.list and logging.sinks.list\.\s+1 problem/);
    expect(old.stdout.match(/gcloud .*binding \S+/g)).toEqual([
      'gcloud organizations add-iam-policy-binding 1',
    ]);
  });

  it.each([
    ['UTF-8 with a byte-order mark', 'utf8'],
    ['UTF-16', 'utf16le'],
  ])('read a .env saved as %s', async (_, encoding) => {
    const { env } = await serveCloud(smallCloud().cloud);
    const cwd = scratchFolder();
    writeFileSync(
      join(cwd, '.env'),
      `\ufeff${Object.entries(env)
        .map(([name, value]) => `${name}="${value}"\r\n`)
        .join('')}`,
      encoding,
    );
    expect((await runCommand(['doctor'], {}, { cwd })).code).toBe(0);
  });

  it('stop at a missing key file, naming the setting', async () => {
    const { env } = await serveCloud(smallCloud().cloud);
    const result = await runCommand(['serve'], {
      ...env,
      GOOGLE_OAUTH_ACCESS_TOKEN: '',
      GOOGLE_APPLICATION_CREDENTIALS: 'absent.json',
    });
    expect(result).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^GOOGLE_APPLICATION_CREDENTIALS names absent.json/),
    });
  });
});

describe('serve', () => {
  it('stops when the `npm start` that ran it is told to', async () => {
    // Not in the checkout, whose .env may hold real settings.
    const cwd = scratchFolder();
    copyFileSync('package.json', join(cwd, 'package.json'));
    symlinkSync(resolve('scripts'), join(cwd, 'scripts'));
    const server = await startServer(
      { DATABASE_URL: await createDatabase(), npm_config_update_notifier: 'false' },
      { command: 'start', bin: process.env.npm_execpath, cwd },
    );
    expect((await server.stop()).code).toBe(0);
    await expect(fetch(server.url)).rejects.toThrow('fetch failed');
  });

  it('finishes a poll after a kill -9, lends its worker to `poll`, and stops its Postgres', async () => {
    const { cloud, app } = smallCloud();
    const { env, calls } = await serveCloud(cloud);
    const storage = { PLUMBLINE_DATA_DIR: scratchFolder() };
    cloud.faults.push({ match: callsAbout(app), outcome: 'hang' });
    const killed = await startServer({ ...env, ...storage });
    const { id } = await (await killed.post('/polls')).json();
    await eventually(() => expect(calls.some(({ outcome }) => outcome === 'hang')).toBe(true));
    await killed.stop('SIGKILL');

    cloud.faults.pop();
    const server = await startServer({ ...env, ...storage });
    await eventually(async () =>
      expect(await server.get(`/polls/${id}`)).toMatchObject({ state: 'done', done: 2, total: 2 }),
    );
    expect((await runCommand(['poll'], storage)).code).toBe(0);

    cloud.faults.push({ match: callsAbout(app), outcome: 'hang' });
    calls.length = 0;
    await server.post('/polls');
    await eventually(() => expect(calls.some(({ outcome }) => outcome === 'hang')).toBe(true));
    const { code, stderr } = await server.stop('SIGINT');
    const ended = { severity: 'INFO', message: 'A poll ended', state: 'done' };
    expect(code).toBe(0);
    expect(
      stderr
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject([ended, ended]);
    expect(existsSync(join(storage.PLUMBLINE_DATA_DIR, 'postgres/data/postmaster.pid'))).toBe(false);
    // Stopping in mid-read is not a failed read.
    expect(await runCommand(['findings', '--check', 'access.unreadable'], storage)).toMatchObject({
      stderr: '',
      stdout: expect.stringMatching(/^0 open findings/),
    });
  });
});

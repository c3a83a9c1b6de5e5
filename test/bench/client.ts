import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { launch, outputLine } from '@/test/support/launch';
import { sharedJson, sharedPath } from '@/test/support/shared';
import { report } from './measure';
import { withDatabase } from './scratch-database';

const world = readdirSync(sharedPath('modules/world')).map((file) => sharedPath(`modules/world/${file}`));
const plans = Object.keys(sharedJson('modules/expected.json')).map((name) =>
  sharedPath(`modules/${name}/plan.json`),
);

/** The mean over the plans, from start to exit. */
async function timeOf(bin, command, env) {
  const server = launch(['serve'], env, { bin });
  try {
    const [, address] = await outputLine(server, /is at (\S+)/);
    const start = performance.now();
    for (const plan of plans) {
      const { status, stderr } = spawnSync(process.execPath, [...command, plan, '--server', address]);
      if (status === 1) throw new Error(String(stderr));
    }
    return (performance.now() - start) / plans.length;
  } finally {
    await server.stop();
  }
}

async function measure(bin, command) {
  return withDatabase(async ({ url, pool }) => {
    // An empty database, since each command makes the tables that it knows.
    await pool.query('CREATE DATABASE empty');
    const env = { DATABASE_URL: url.replace(/\/\w+(?=\?|$)/, '/empty') };
    const { code, stderr } = await launch(['import', ...world], env, { bin }).ended;
    if (code) throw new Error(stderr);
    return timeOf(bin, command, env);
  });
}

const reportMean = (what, time, target, more = '') =>
  report(`${what}, on ${plans.length} plans of public modules`, `${time.toFixed(0)} ms${more}`, target);

// BENCH_COMPARE names the bin/plumbline.js of a built release 0.2.0, which then runs against its own server.
const other = process.env.BENCH_COMPARE;
const otherTime = other && (await measure(other, [other, 'plan']));
if (other) reportMean('plumbline plan --server of 0.2.0', otherTime, 'none');
const time = await measure(undefined, ['dist/plumbline-plan.mjs']);
reportMean('The CI client', time, '0.4 x', other && `, ${(time / otherTime).toFixed(2)} x`);
reportMean('plumbline plan --server', await measure(undefined, ['bin/plumbline.js', 'plan']), 'none');

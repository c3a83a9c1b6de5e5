import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { registerAreas } from '@/lib/areas';
import { exitCodes } from '@/lib/cli/support/exit-codes';
import { withLifetime } from '@/lib/cli/support/lifetime';
import { announcePostgres } from '@/lib/cli/support/postgres';
import { serve, type ServeOptions } from '@/lib/cli/support/serving';
import { applyConfig } from '@/lib/config/apply';
import { parseConfig } from '@/lib/config/parse';
import { excerptOf } from '@/lib/plans/excerpt/excerpt';
import { prepareDataDir } from '@/lib/platform/db/embedded/cluster';
import type { Database } from '@/lib/platform/db/open';
import type { QueryContext } from '@/lib/queries/context';
import { approveReview } from '@/lib/reviews/approve';
import { reviewAndRecord } from '@/lib/reviews/record';
import type { PullRequest } from '@/lib/simulator/demo/reviews';
import { startWorker, type Worker } from '@/lib/worker/worker';
import { requestPoll } from '@/lib/polls/request-poll';
import { day, hour } from '@/lib/util/time';
import { createReport } from '@/lib/reports/store';
import { readEnvironment } from '@/lib/platform/settings/environment';
import { parseSettings, type Settings } from '@/lib/platform/settings/settings';
import type { Cloud } from '@/lib/simulator/model/cloud';
import { approvedGrants, createCompany, organization } from '@/lib/simulator/demo/company';
import { createLandingZone } from '@/lib/simulator/demo/landing-zone';
import { landingZoneRetention } from '@/lib/simulator/demo/landing-zone-logs';
import { landingZoneConfig, landingZoneStory } from '@/lib/simulator/demo/landing-zone-story';
import { retentionRules } from '@/lib/simulator/demo/logs';
import { story as companyStory } from '@/lib/simulator/demo/story';
import { ownChecks } from '@/lib/simulator/demo/own-checks';
import { startSimulator } from '@/lib/simulator/server';

interface Demo {
  folder: string;
  cloud: Cloud;
  story: typeof companyStory;
  config?: object;
}

function largeDemo(): Demo {
  const cloud = createLandingZone(800, new Date(Date.now() - (landingZoneStory[0].hoursAgo + 24) * hour));
  const config = { ...landingZoneConfig, retention: landingZoneRetention, checks: ownChecks('env=dev') };
  return { folder: 'demo-large', cloud, story: landingZoneStory, config };
}

/** On the first start alone, so that one which the user has applied since stays. */
async function configure({ config, story }: Demo, { db }: Database, settings: Settings): Promise<void> {
  if (!config || (await db.config.count())) return;
  const at = new Date(Date.now() - (story[0].hoursAgo + 1) * hour);
  await applyConfig({ db, settings, actor: 'the demo' }, parseConfig(Buffer.from(JSON.stringify(config))), {
    at,
  });
}

/** Only where to listen, store and send carries over, so that the demo can reach no real cloud or database. */
function demoSettings(endpoint: string, folder: string): Settings {
  const { PORT, PLUMBLINE_HOST, PLUMBLINE_DATA_DIR, PLUMBLINE_POSTGRES_BIN, PLUMBLINE_WEBHOOK_ALLOW } =
    readEnvironment();
  const settings = parseSettings({
    ...{ PORT, PLUMBLINE_HOST, PLUMBLINE_DATA_DIR, PLUMBLINE_POSTGRES_BIN, PLUMBLINE_WEBHOOK_ALLOW },
    PLUMBLINE_SCOPES: organization,
    PLUMBLINE_GOOGLE_ENDPOINT: endpoint,
    PLUMBLINE_QUOTAS: 'off',
    PLUMBLINE_NOTICE: 'This is a demo. The company, its projects and its history are simulated.',
    GOOGLE_OAUTH_ACCESS_TOKEN: 'demo',
  });
  prepareDataDir(settings.storage.dataDir);
  return { ...settings, storage: { ...settings.storage, dataDir: join(settings.storage.dataDir, folder) } };
}

async function review(
  context: QueryContext,
  { plan, approval, ...request }: PullRequest,
  at: Date,
): Promise<void> {
  const asPipeline = { ...context, actor: 'the pipeline' };
  const { id } = await reviewAndRecord(asPipeline, excerptOf(plan), { record: 'true', ...request }, at);
  if (id && approval)
    await approveReview({ ...context, actor: approval.by }, { id, reason: approval.reason }, at);
}

/** Plays the story, polling after each chapter that is not yet stored, with the clock set back to its day. */
async function playStory(
  { cloud, story }: Demo,
  database: Database,
  settings: Settings,
  signal: AbortSignal,
): Promise<void> {
  const { db } = database;
  const polls = await db.poll.findMany({
    where: { state: 'done' },
    orderBy: { requestedAt: 'asc' },
    take: story.length,
  });
  const end = Math.min(Date.now(), (polls[0]?.requestedAt.getTime() ?? Infinity) + story[0].hoursAgo * hour);
  let clockOffset = 0;
  cloud.now = () => new Date(Date.now() + clockOffset);

  let worker: Worker | undefined;
  for (const [index, chapter] of story.entries()) {
    if (signal.aborted) break;
    clockOffset = end - chapter.hoursAgo * hour - Date.now();
    chapter.act?.(cloud);
    if (index < polls.length) continue;
    console.log(`Making the demo's history: poll ${index + 1} of ${story.length}`);
    worker ??= await startWorker(
      database,
      { ...settings, pollInterval: 7 * day, watchInterval: null },
      { now: cloud.now, scheduled: false },
    );
    const id = await requestPoll(db, 'schedule', cloud.now());
    while (!signal.aborted && (await db.poll.count({ where: { id, finishedAt: null } }))) await sleep(25);
    for (const pullRequest of chapter.pullRequests ?? [])
      await review({ db, settings }, pullRequest, cloud.now());
  }
  await worker?.stop();
  if (worker && !signal.aborted) await createReport({ db, settings }, {}, 'command');
  clockOffset = 0;
}

export async function run(options: ServeOptions & { large?: boolean }): Promise<number> {
  process.env.METADATA_SERVER_DETECTION = 'none';
  registerAreas();
  await withLifetime(async (lifetime) => {
    const demo = options.large
      ? largeDemo()
      : {
          folder: 'demo',
          cloud: createCompany(),
          story: companyStory,
          config: { retention: retentionRules, checks: ownChecks('env=sandbox'), approvedGrants },
        };
    const simulator = await startSimulator(demo.cloud);
    lifetime.defer(simulator.close);
    const settings = {
      ...demoSettings(simulator.url, demo.folder),
      demo: options.large ? 'large' : 'small',
    } as const;
    await serve(lifetime, settings, options, async (database) => {
      await announcePostgres(settings.storage);
      await configure(demo, database, settings);
      await playStory(demo, database, settings, lifetime.signal);
    });
  });
  return exitCodes.quiet;
}

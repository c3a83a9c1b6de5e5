import type { postPlan } from '@/lib/api/plans';
import { replayChange, sampleHits } from '@/lib/areas/armor/traffic';
import { saveBaseline } from '@/lib/areas/drift/baselines';
import { applyConfig } from '@/lib/config/apply';
import { parseConfig } from '@/lib/config/parse';
import type { InputOf } from '@/lib/core/endpoint';
import { applyImport } from '@/lib/imports/apply';
import { excerptOfFiles } from '@/lib/plans/excerpt/excerpt';
import type { Acting } from '@/lib/platform/db/admin-actions';
import type { Upload } from '@/lib/platform/server/body';
import type { QueryContext } from '@/lib/queries/context';
import { reviewAndRecord } from '@/lib/reviews/record';
import { readContents } from '@/lib/sources/exports/contents';
import { declaredResources } from '@/lib/areas/drift/declared-state';
import { readDocument } from '@/lib/terraform/read-document';
import { replayPlan } from '@/lib/areas/armor/replay-plan';
import { reviewPlan } from '@/lib/areas/armor/terraform/review';

type Context = Acting & QueryContext;

/** Google's clients are slow to load, and most jobs need none. */
const withGoogle: typeof import('./with-google').withGoogle = async (context, work) =>
  (await import('./with-google')).withGoogle(context, work);

/** The work on an uploaded file or a sample of requests, which can take seconds. */
export const uploadJobs = {
  async import(context: Context, { files, force }: { files: Upload[]; force: boolean }) {
    const readable = files.map(({ name, bytes }) => ({ name, read: () => Promise.resolve(bytes) }));
    return applyImport(context, await readContents(readable), { force });
  },
  reviewArmorPlan: (_: Context, bytes: Uint8Array) => reviewPlan(readDocument(bytes)),
  replayArmorPlan(context: Context, { bytes, policy }: { bytes: Uint8Array; policy?: string }) {
    const document = readDocument(bytes);
    return withGoogle(context, (traffic) => replayPlan(traffic, document, policy));
  },
  replayArmorChange: (context: Context, input: { id: string }) =>
    withGoogle(context, (traffic) => replayChange(traffic, input)),
  sampleArmorTraffic: (context: Context, input: { resource: string }) =>
    withGoogle(context, (traffic) => sampleHits(traffic, input)),
  reviewPlan(
    context: Context,
    { files, project, region, ...request }: { files: Upload[] } & InputOf<typeof postPlan>,
  ) {
    const plans = files.map(({ name, bytes }) => ({ name, read: () => readDocument(bytes) }));
    return reviewAndRecord(context, excerptOfFiles(plans, { project, region }), request);
  },
  applyConfig: (context: Context, { bytes, dryRun }: { bytes: Uint8Array; dryRun: boolean }) =>
    applyConfig(context, parseConfig(bytes), { dryRun }),
  async saveBaseline(context: Context, { name, bytes }: Upload) {
    const state = declaredResources(readDocument(bytes));
    await saveBaseline(context, name, state);
    return { resources: state.declared.length };
  },
};

export type UploadJobs = typeof uploadJobs;

import * as z from 'zod';
import { isChanged, providerSettings, type ProviderSettings, type Values } from '@/lib/core/planned-resource';
import { type Remark, remarkCodes } from '@/lib/core/remarks';
import { oldCopyWords, plansIn, readPlan } from '@/lib/terraform/plan';
import { reading, fieldOf } from '@/lib/terraform/shape';
import { contentHash } from '@/lib/util/hash';
import { isRecord } from '@/lib/util/is-record';
import { perObject } from '@/lib/util/memoize';
import { UserError } from '@/lib/util/user-error';
import { version } from '@/lib/version';
import { narrow } from './narrow';
import { neededAmong } from './needed';
import { isApplied, type Outline, outlineFinder } from './outline';
import { registeredOutlines } from './types';

const format = 2;
const values = z.custom<Values>(isRecord, 'Invalid input: expected object');
const texts = z.array(z.string());

const excerptSchema = z.object({
  plumblinePlan: z.literal(format),
  arguments: z.string(),
  resources: z.array(
    z.object({
      address: z.string(),
      id: z.string(),
      type: z.string(),
      action: z.enum(['no-op', 'create', 'update', 'delete', 'replace', 'read']),
      createsFirst: z.boolean().optional(),
      replacedFor: texts,
      before: values.nullable(),
      after: values.nullable(),
      omitted: texts,
      symbols: z.record(
        z.string(),
        z.object({ origins: z.array(texts), named: texts, isCertain: z.boolean(), isWritten: z.boolean() }),
      ),
      sensitive: texts,
      provider: z.partialRecord(z.enum(providerSettings), z.string()),
      otherEdits: texts,
    }),
  ),
  secrets: texts,
  remarks: z.array(z.object({ address: z.string(), code: z.enum(remarkCodes), reason: z.string() })),
});

/** The parts of one or more plans that are reviewed, and the addresses of the other changed resources. */
export type Excerpt = z.output<typeof excerptSchema>;

const digestOf = perObject<Outline[], string>(contentHash);

const isExcerpt = (document: unknown): boolean => fieldOf(document, 'plumblinePlan') !== undefined;

/** A command of another release may have left at home what this one reads, so its excerpt would mislead. */
function readExcerpt(outlines: Outline[], document: unknown): Excerpt {
  if (
    fieldOf(document, 'plumblinePlan') !== format ||
    fieldOf(document, 'arguments') !== digestOf(outlines)
  ) {
    throw new UserError(
      `This server, Plumbline ${version}, reads other parts of a plan than the command that sent this one. Upgrade the command to the server's release.`,
    );
  }
  return reading('The excerpt', () => excerptSchema.parse(document));
}

/** Plans that are applied together, or one that a command has already made an excerpt of. */
export function excerptOfFiles(
  files: { name: string; read(): unknown }[],
  environment?: ProviderSettings,
  outlines = registeredOutlines(),
): Excerpt {
  const documents = files.map(({ name, read }) => {
    try {
      const document = read();
      return files.length === 1 && isExcerpt(document) ? document : plansIn(document);
    } catch (error) {
      throw error instanceof UserError ? new UserError(`${name}: ${error.message}`) : error;
    }
  });
  const [first] = documents;
  return isExcerpt(first) ? readExcerpt(outlines, first) : excerptOf(documents.flat(), environment, outlines);
}

export function excerptOf(
  document: unknown,
  environment?: ProviderSettings,
  outlines = registeredOutlines(),
): Excerpt {
  const { resources, reads, deferred, deposed, secrets } = readPlan(document, environment);
  const typeOf = outlineFinder(outlines);
  // An old copy of a grant or a rule has the name of the present one, so its deletion is applied like any other.
  const all = [...resources, ...deferred, ...deposed, ...reads];
  const isOldCopy = new Set(deposed);
  const narrowed = all.flatMap((resource) => {
    const type = typeOf(resource.type);
    const id = isOldCopy.has(resource) ? `${resource.id} (deposed)` : resource.id;
    return type ? { ...narrow(resource, type), id } : [];
  });
  return {
    plumblinePlan: format,
    arguments: digestOf(outlines),
    resources: neededAmong(narrowed, (resource) => {
      const type = typeOf(resource.type);
      return type?.isConsulted || isApplied(type, resource);
    }),
    secrets,
    remarks: all
      .filter((resource) => isChanged(resource) && !isApplied(typeOf(resource.type), resource))
      .map((resource): Remark => {
        const { address } = resource;
        return isOldCopy.has(resource)
          ? { address, code: 'old-copy', reason: oldCopyWords }
          : { address, code: 'other-type', reason: 'of a type that is not reviewed' };
      }),
  };
}

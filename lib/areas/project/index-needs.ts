import type { RunSql } from '@/lib/core/area';
import { upgrade } from '@/lib/core/model';
import { referencesOf } from '@/lib/core/needs';
import { documentKinds } from '@/lib/core/registry';

const documentsAtOnce = 2000;

/** Files each current version under what it needs. */
export async function indexNeeds(sql: RunSql): Promise<void> {
  for (const { name, model } of documentKinds().filter((kind) => kind.model.needs)) {
    const forms = await sql<{ hash: string; format: number }>(
      'SELECT DISTINCT hash, format FROM "Version" WHERE kind = $1 AND "validTo" IS NULL',
      [name],
    );
    for (let from = 0; from < forms.length; from += documentsAtOnce) {
      const documents = await sql<{ hash: string; format: number; body: unknown }>(
        'SELECT hash, format, body FROM jsonb_to_recordset($1) f(hash text, format int) JOIN "Document" USING (hash)',
        [JSON.stringify(forms.slice(from, from + documentsAtOnce))],
      );
      const rows = documents.map(({ hash, format, body }) => ({
        hash,
        format,
        refs: referencesOf(model, upgrade(model, body, format)),
      }));
      await sql(
        `UPDATE "Version" v SET refs = f.refs FROM jsonb_to_recordset($2) f(hash text, format int, refs text[])
         WHERE kind = $1 AND "validTo" IS NULL AND (v.hash, v.format) = (f.hash, f.format) AND v.refs IS DISTINCT FROM f.refs`,
        [name, JSON.stringify(rows)],
      );
    }
  }
}

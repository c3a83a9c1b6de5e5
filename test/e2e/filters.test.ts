import { it } from 'vitest';
import { openBrowser, openPage, textOf, visit } from '@/test/support/browser';
import { serveCloud, smallCloud } from '@/test/support/cloud';
import { createDatabase } from '@/test/support/database';
import { startServer } from '@/test/support/process';

it('shows a filter that the address holds, though it is not among the choices', async () => {
  const { cloud } = smallCloud();
  const env = { ...(await serveCloud(cloud)).env, DATABASE_URL: await createDatabase() };
  const server = await startServer(env);
  await server.poll();
  const page = await openPage(await openBrowser(), server.url);

  for (const [path, label, text] of [
    ['/changes?kind=no-such-kind', 'Kind', 'no-such-kind'],
    ['/findings?label=team=gone', 'Label', 'team=gone'],
    ['/grants?permission=run.jobs.run', 'Ability', 'Who has the permission'],
  ]) {
    await visit(page, path);
    await textOf(page.getByLabel(label, { exact: true }).locator('option:checked')).toBe(text);
  }
});

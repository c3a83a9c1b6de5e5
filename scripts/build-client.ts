import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { registerAreas } from '@/lib/areas';
import { clientFile, packageRoot } from '@/lib/package-root';
import { registeredOutlines } from '@/lib/plans/excerpt/types';
import { sortedSet } from '@/lib/util/sets';

registerAreas();

// The source says `import * as z`, since `import { z }` would bring in all of zod and double the file.
const { outputFiles, metafile } = await build({
  absWorkingDir: packageRoot,
  entryPoints: ['lib/cli/client.ts'],
  define: { builtOutlines: JSON.stringify(registeredOutlines()) },
  // Node's modules are asked for with `require`, since importing one also loads all that it offers lazily.
  banner: {
    js: "import{createRequire as requireAt}from'node:module';const require=requireAt(import.meta.url);",
  },
  bundle: true,
  minify: true,
  platform: 'node',
  format: 'cjs',
  target: 'node20',
  metafile: true,
  write: false,
});

// The file travels alone, so it carries the licences of the packages in it.
const packages = Object.keys(metafile.inputs).flatMap(
  (path) => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
);
const licences = sortedSet(packages).flatMap((folder) =>
  readdirSync(join(packageRoot, folder))
    .filter((name) => /^licen[cs]e/i.test(name))
    .map(
      (name) => `${folder.split('node_modules/').at(-1)}\n${readFileSync(join(packageRoot, folder, name))}`,
    ),
);
writeFileSync(clientFile, `${outputFiles[0]?.text}\n${licences.join('\n').replace(/^/gm, '// ')}\n`);

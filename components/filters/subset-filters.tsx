import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/use-endpoint';
import { Select } from '@/components/ui/filters';
import { getFacets } from '@/lib/api/endpoints';

export const subsetParameters = { folder: parseAsString, label: parseAsString };

export function useSubset(): Record<'folder' | 'label', string | null> {
  return useQueryStates(subsetParameters)[0];
}

type Counts = Partial<Record<'folder' | 'label', { value: string; findings: number }[]>>;
type Option = readonly [value: string, text: string];

/** Those with a count come first. */
function withCounts(options: Option[], counts: Counts['label'] = []): Option[] {
  const texts = new Map(options);
  const counted = counts.map(({ value, findings }): Option => [
    value,
    `${texts.get(value) ?? value} (${findings.toLocaleString('en')})`,
  ]);
  for (const [value] of counted) texts.delete(value);
  return [...counted, ...texts];
}

export function SubsetFilters({ counts = {} }: { counts?: Counts }): ReactNode {
  const [subset, set] = useQueryStates(subsetParameters);
  const { folders = [], labels = [] } = useEndpoint(getFacets, {}).data ?? {};
  return (
    <>
      <Select
        label="Folder"
        unset="Every folder"
        options={withCounts(
          folders.map(({ name, path }) => [name, path]),
          counts.folder,
        )}
        value={subset.folder}
        onChange={(folder) => set({ folder })}
      />
      <Select
        label="Label"
        unset="Any label"
        options={withCounts(
          labels.map((label) => [label, label]),
          counts.label,
        )}
        value={subset.label}
        onChange={(label) => set({ label })}
      />
    </>
  );
}

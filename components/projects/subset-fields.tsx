import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/use-endpoint';
import { SelectField } from '@/components/ui/form';
import { getFacets } from '@/lib/api/endpoints';

interface Props {
  folder?: string | null;
  label?: string | null;
  withLabel?: boolean;
}

/** A form's `folder` and `label`. A saved choice stays on offer even if no project has it now. */
export function SubsetFields({ folder, label, withLabel = true }: Props): ReactNode {
  const { folders = [], labels = [] } = useEndpoint(getFacets, {}).data ?? {};
  const paths = new Map([
    ['', 'Every folder'],
    ...(folder ? [[folder, folder] as const] : []),
    ...folders.map(({ name, path }) => [name, path] as const),
  ]);
  const pairs = new Map([
    ['', 'Any label'],
    ...[...(label ? [label] : []), ...labels].map((pair) => [pair, pair] as const),
  ]);
  return (
    <>
      <SelectField wide label="Folder" name="folder" options={[...paths]} defaultValue={folder ?? ''} />
      {withLabel && (
        <SelectField label="Project label" name="label" options={[...pairs]} defaultValue={label ?? ''} />
      )}
    </>
  );
}

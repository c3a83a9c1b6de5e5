import { useQueryState } from 'nuqs';

/** Opening a drawer is a step in the browser's history, so that Back closes it. */
export const inHistory = { history: 'push' } as const;

export function useDrawer(name: string): [id: string | null, open: (id: string | null) => unknown] {
  return useQueryState(name, inHistory);
}

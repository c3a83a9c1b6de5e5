import { Link } from './link';
import type { ReactNode } from 'react';
import { projectLink } from '@/components/data/links';

export function ProjectLink({ id }: { id: string }): ReactNode {
  return (
    <Link href={projectLink(id)} className="link font-medium whitespace-nowrap">
      {id}
    </Link>
  );
}

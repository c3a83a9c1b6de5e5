import type { ReactNode } from 'react';
import { reviewLink } from '@/components/data/links';
import { Link } from '@/components/ui/link';
import { linkWords } from '@/lib/api/reviews';
import { hiddenWord } from '@/lib/core/remit';

export function ReviewLinks({ review: { id, link } }: { review: { id: string; link: string } }): ReactNode {
  if (id === hiddenWord) return 'One that also concerns other teams';
  return (
    <>
      <a className="link" href={link} target="_blank" rel="noreferrer">
        {linkWords(link)}
      </a>
      {' · '}
      <Link className="link" href={reviewLink(id)}>
        its review
      </Link>
    </>
  );
}

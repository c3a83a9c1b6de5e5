export const outcomes = ['pending', 'applied', 'partly-applied', 'differs', 'expired'] as const;
export type Outcome = (typeof outcomes)[number];

export const reviewEventTypes = [
  'review.recorded',
  'review.approved',
  'review.applied',
  'review.partly-applied',
  'review.differs',
  'review.expired',
] as const;
export type ReviewEventType = (typeof reviewEventTypes)[number];

/** Its instants are RFC 3339, as all those of a plan review are. */
export interface Approval {
  id: string;
  reason: string;
  approvedBy: string;
  approvedAt: string;
  expiresAt: string;
}

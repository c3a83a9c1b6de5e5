export interface Usage {
  /** Within the last 30 days. */
  hasHits: boolean;
  lastHit: number | null;
  /** Since when its hits are known to have been counted without a break, for what it matches now. */
  loggedSince: number | null;
  /** When we last saw it begin to be counted, or to match something else. */
  restartedAt?: number;
}

/** A rule's hits, or why a count of zero would mean nothing. */
export interface Measurement {
  usage?: Usage;
  unmeasured?: string;
  /** It may only be for want of a read that it is unmeasured. */
  doubtful?: boolean;
}

export interface PolicyMeasurement extends Measurement {
  /** Where it may have hits that were not counted. */
  gaps?: string[];
}

/** For an egress rule with no hit. Cloud Run can carry any tag or service account, and no listing here shows it. */
export const mayServeCloudRun: Measurement = {
  unmeasured: "it may be for Cloud Run's direct egress, which is not logged",
};

// A finding's life. Each period is stored with the step that began it, and the feed, alerts, incidents,
// the overview and the report all read that step.

/**
 * `fixed`: the fault is gone. `gone`: what it was about can no longer be seen or judged.
 * `rules`: it is no longer required. `superseded`: another fault, or a doubt, took its place.
 */
export const resolutions = ['fixed', 'gone', 'rules', 'superseded'] as const;
export type Resolution = (typeof resolutions)[number];

export type FindingState = 'open' | 'muted' | 'resolved';

/** `regraded` is worse only because Plumbline has learnt more, as in a first poll or by a stricter check. */
type Step = 'opened' | 'worsened' | 'regraded' | 'eased' | 'muted' | 'unmuted' | 'resolved';

/** `returned` is for pagers alone. They resolved the incident when the finding left view, and others were told nothing. */
export type Alert = 'opened' | 'worsened' | 'returned' | 'resolved';

export interface Standing {
  state: FindingState;
  /** Its severity's position, 0 for the worst. */
  rank: number;
  /** The worst that it has been while open. Receivers of that severity are told when it ends. */
  worstRank: number | null;
}

/** What a check and the mutes now say of a finding. */
export interface Observation {
  rank: number;
  resolution: Resolution | null;
  isMuted: boolean;
  /** False where it was like this all along, and has only now been seen. */
  isNews: boolean;
  /** It had been announced, and then its node left view for a while. */
  isBack?: boolean;
}

interface Transition extends Standing {
  /** Null where only its wording or evidence differs. */
  step: Step | null;
  alert: Alert | null;
}

function stepOf(was: Standing | undefined, state: FindingState, { rank, isNews }: Observation): Step | null {
  if (state === 'resolved') return was ? 'resolved' : null;
  if (!was) return 'opened';
  if (rank < was.rank) return isNews ? 'worsened' : 'regraded';
  if (state !== was.state) return state === 'muted' ? 'muted' : 'unmuted';
  return rank > was.rank ? 'eased' : null;
}

function alertOf(
  was: Standing | undefined,
  state: FindingState,
  step: Step | null,
  { resolution, isNews, isBack }: Observation,
): Alert | null {
  if (step === 'resolved') return resolution === 'fixed' && was?.state === 'open' ? step : null;
  if (state !== 'open') return null;
  if (step === 'unmuted' || (step === 'opened' && isNews)) return 'opened';
  if (step === 'opened' && isBack) return 'returned';
  return step === 'worsened' ? step : null;
}

export function advance(previous: Standing | undefined, observation: Observation): Transition {
  const { rank, resolution, isMuted } = observation;
  const was = previous?.state === 'resolved' ? undefined : previous;
  const state = resolution ? 'resolved' : isMuted ? 'muted' : 'open';
  const step = stepOf(was, state, observation);
  const worstSoFar = was?.worstRank ?? null;
  return {
    state,
    rank,
    worstRank: state === 'open' ? Math.min(rank, worstSoFar ?? rank) : worstSoFar,
    step,
    alert: alertOf(was, state, step, observation),
  };
}

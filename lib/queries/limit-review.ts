import type { Blocker, PlannedProblem, PlanReview } from '@/lib/api/plans';
import { projectOf } from '@/lib/core/names';
import { hiddenWord } from '@/lib/core/remit';
import type { Sight } from '@/lib/platform/auth/sight';
import { sortedSet } from '@/lib/util/sets';
import { plural } from '@/lib/util/words';

interface Placed {
  project: string | null;
  resource: string;
}

/** The projects that a review names, where the plan would do something. */
function projectsReached({ opens, closes, muted, changes, problems, blockers }: PlanReview): string[] {
  return sortedSet([
    ...[...opens, ...closes, ...muted, ...changes].flatMap(({ project }) => project ?? []),
    ...[...problems, ...blockers.filter(({ type }) => type !== 'undecided')].flatMap(
      ({ projects }) => projects,
    ),
  ]);
}

/**
 * A review as a limited caller may read it. Of other teams' projects it keeps only their number, but for the findings on
 * its own Shared VPC hosts. `spoken` holds the words of the plan.
 */
export async function limitReview<Review extends PlanReview>(
  sight: Sight,
  review: Review,
  spoken?: string[],
): Promise<Review> {
  const reached = projectsReached(review);
  // A project that the plan makes is not stored, and is the caller's own.
  const stored = await sight.whole.node.findMany({
    where: { projectId: { in: reached, notIn: sight.projectIds } },
    select: { projectId: true },
  });
  const others = new Set(stored.map(({ projectId }) => projectId));
  const isSecret = (project: string | null): boolean =>
    others.has(project) && !sight.hosts.includes(project ?? '');
  function isShown({ project, resource }: Placed): boolean {
    const [container] = /^(folders|organizations)\/\d+/.exec(resource) ?? [];
    const isOwnContainer = !container || Boolean(project) || sight.own.includes(container);
    return isOwnContainer && !isSecret(project) && !isSecret(projectOf(resource) ?? null);
  }

  const untold = ({
    projects,
  }: Pick<PlannedProblem, 'projects'>): Pick<PlannedProblem, 'title' | 'projects' | 'explanation'> => {
    const count = projects.filter((project) => others.has(project)).length;
    return {
      title: `The plan would harm ${count ? plural(count, 'project') : 'resources'} of other teams`,
      projects: projects.filter((project) => !others.has(project)),
      explanation: [],
    };
  };
  const fix = {
    summary: 'Ask an admin of Plumbline, who can see what it would do there.',
    notes: [],
    steps: [],
  };
  function limitBlocker(blocker: Blocker): Blocker {
    const containers = blocker.containers?.filter((name) => sight.own.includes(name));
    if (blocker.type === 'undecided')
      return {
        ...blocker,
        containers,
        projects: blocker.projects.filter((id) => sight.projectIds.includes(id)),
      };
    return isShown(blocker) && !blocker.projects.some(isSecret)
      ? { ...blocker, containers }
      : {
          ...blocker,
          ...untold(blocker),
          points: [untold(blocker).title],
          containers,
          fix,
          project: null,
          resource: hiddenWord,
          checks: [],
          findings: 0,
        };
  }

  const spreading = review.problems.filter(({ projects }) => projects.some(isSecret));
  const limitFindings = (findings: PlanReview['opens']): PlanReview['opens'] =>
    findings.filter(isShown).map((finding) => {
      const problem = spreading.find(
        ({ checks, addresses }) =>
          checks.includes(finding.check) && addresses.some((address) => finding.addresses.includes(address)),
      );
      return problem ? { ...finding, title: untold(problem).title, spreadsTo: undefined } : finding;
    });

  return sight.mask(
    {
      ...review,
      otherProjects: others.size,
      blockers: review.blockers.map(limitBlocker),
      problems: review.problems.map((problem) =>
        spreading.includes(problem)
          ? { ...problem, ...untold(problem), fix, checks: [], findings: 0 }
          : problem,
      ),
      opens: limitFindings(review.opens),
      closes: limitFindings(review.closes),
      muted: limitFindings(review.muted),
      changes: review.changes.filter(isShown),
    },
    spoken,
  );
}

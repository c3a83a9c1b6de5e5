import { type Check, fixedOnPassing } from './check';
import { hclBlock } from './fix';

export interface Conflict {
  /**
   * `rivals` both stay, and each apply undoes the other. `declared` is destroyed by one and left alone by the other.
   * `renamed` and `unordered` are destroyed by one and made by the other. `undone` is made and then destroyed by one.
   * `lost` is a grant that is left alone while what it is on is destroyed.
   */
  how: 'rivals' | 'declared' | 'lost' | 'renamed' | 'unordered' | 'undone';
  /** The one that destroys, or else the one that claims more. */
  first: string;
  second: string;
  /** What is at stake, in words. */
  what: string;
}

const titles: Record<Conflict['how'], (conflict: Conflict) => string> = {
  rivals: ({ what }) => `Two resources fight over ${what}`,
  declared: ({ what }) => `The plan destroys ${what}, which another resource still declares`,
  lost: ({ what, first }) => `Destroying ${first} takes away ${what}, and the plan does not grant it again`,
  renamed: ({ what }) => `A rename without a moved block may leave ${what} gone`,
  unordered: ({ what }) => `One resource destroys ${what} and another creates it, in no set order`,
  undone: ({ what }) => `create_before_destroy ends by destroying ${what}`,
};

const unordered = 'Terraform does not order the two, so the apply may fail, or end with it gone.';

const explanations: Record<Conflict['how'], (conflict: Conflict) => string> = {
  rivals: ({ first, second }) =>
    `${first} and ${second} disagree. Whichever is applied last wins, and the next plan undoes that.`,
  declared: ({ first, second }) =>
    `Destroying ${first} removes it in Google Cloud. ${second} does not put it back until the next apply.`,
  lost: ({ first, second }) =>
    `The grants on ${first} go with it. ${second} does not put them back until the next apply.`,
  renamed: ({ first, second }) => `${first} is destroyed, and ${second} is the same thing. ${unordered}`,
  unordered: ({ first, second }) => `${first} is destroyed, and ${second} declares the same. ${unordered}`,
  undone: ({ first }) => `The old and the new ${first} are the same thing in Google Cloud.`,
};

export const planConflict: Check<Conflict, Conflict> = {
  id: 'plan.conflict',
  expects:
    'No two resources of a plan fight over the same thing, or need an order that Terraform does not promise',
  risk: 'The apply ends otherwise than the plan shows, and the next plan changes it back.',
  remedy: () => 'Let one resource own each thing',
  severity: 'high',
  facts: null,
  inputs: [],

  evaluate: (conflict) => ({
    violations: [{ resource: conflict.what, title: titles[conflict.how](conflict), evidence: conflict }],
  }),

  resolution: fixedOnPassing,

  explain: (conflict) => [explanations[conflict.how](conflict)],

  fix({ how, first, second }) {
    if (how === 'rivals')
      return {
        summary: 'Declare it in one resource only. For grants, that may be one iam_member each.',
        notes: [],
        steps: [],
      };
    if (how === 'undone')
      return { summary: 'Take create_before_destroy off this resource.', notes: [], steps: [] };
    if (how === 'lost')
      return {
        summary: `Give ${second} a lifecycle block whose replace_triggered_by names ${first}.`,
        notes: [],
        steps: [],
      };
    if (how === 'renamed') {
      const code = hclBlock('moved', { from: first, to: second }).join('\n');
      return {
        summary: 'Add a moved block, so that Terraform only changes the address.',
        notes: [],
        steps: [{ title: 'Terraform', tool: 'terraform', code }],
      };
    }
    // A removed block takes no instance key.
    const code = hclBlock('removed', { from: first }, hclBlock('lifecycle', { destroy: 'false' })).join('\n');
    return {
      summary: `Take ${first} out of the state without destroying it, with a removed block or terraform state rm.`,
      notes: [],
      steps: first.includes('[') ? [] : [{ title: 'Terraform', tool: 'terraform', code }],
    };
  },
};

import * as z from 'zod';
import { type IamPolicy, parseIamPolicy } from '@/lib/core/iam/policy';
import { type Model, readOnDemand } from '@/lib/core/model';
import { lastSegment } from '@/lib/core/names';
import * as wire from '@/lib/core/wire';
import { iamPolicyModel } from './policy-model';

export interface InstancePolicy extends IamPolicy {
  /** `zones/Z/instances/I` */
  instance: string;
}

export const instancePolicyModel: Model<InstancePolicy> = {
  ...readOnDemand,
  parse: (body) => ({ ...parseIamPolicy(body), ...z.object({ instance: wire.name }).parse(body) }),
  path: ({ instance }) => instance,
  label: ({ instance }) => `IAM policy of the VM ${lastSegment(instance)}`,
  updated: iamPolicyModel.updated,
  isShared: true,
  subjects: iamPolicyModel.subjects,
};

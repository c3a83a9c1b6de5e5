import * as argument from '@/lib/core/arguments';
import type { Effect } from '@/lib/core/model';
import { lastSegment } from '@/lib/core/names';
import { type Editor, resourceType } from '@/lib/core/resource-type';
import { policiesOfPlan } from './policy-types';
import { attachmentEffectsOf } from './review-attachments';
import { groupsUsedBy, isRelated, relatedEffects } from './review-related';
import { addressGroupType, armorType } from './values';

// Plumbline does not read these, so the plan is compared with itself.

const place = { project: argument.note, name: argument.note };

function tell(editor: Editor, { project, name }: argument.ValuesOf<typeof place>, effects: Effect[]): void {
  const { address, action } = editor.source;
  editor.tell({
    kind: 'armor-policy',
    project: lastSegment(project) || null,
    resource: address,
    label: `Cloud Armor, ${name || address}`,
    effects,
    // A new one guards nothing that is live.
    isHarm: action !== 'create' && effects.some(({ severity }) => severity !== 'info'),
  });
}

function tellRelated(editor: Editor, values: argument.ValuesOf<typeof place>): void {
  const { source, planned, isRemoving } = editor;
  if (isRemoving && source.after) return;
  if (isRelated(source, groupsUsedBy(policiesOfPlan(planned).all)))
    tell(editor, values, relatedEffects(source));
  else editor.remark('other-part', 'its addresses, and the firewall rules that use them');
}

export const relatedResources = resourceType({
  matches: new RegExp(`${armorType.source}|^${addressGroupType}$`),
  isFallback: true,
  arguments: place,
  others: argument.anything({ ifUnknown: 'ignored' }),
  put: tellRelated,
  remove: tellRelated,
});

export const otherAttachments = resourceType({
  matches: /^google_(compute_target_(pool|instance)|network_services_edge_cache_service)$/,
  arguments: { ...place, security_policy: argument.note, edge_security_policy: argument.note },
  put: (editor, values) => tell(editor, values, attachmentEffectsOf(editor.source)),
});

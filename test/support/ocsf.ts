import { z } from 'zod';

// The part of OCSF 1.8 that Plumbline uses. As in its validator, an unknown attribute or a null is a fault.

const words = z.string().min(1);
const milliseconds = z.int().min(1e12).max(1e13);
const oneOf = (...ids) => z.literal([0, ...ids, 99]);

const base = {
  category_name: words.optional(),
  class_name: words.optional(),
  activity_name: words.optional(),
  type_uid: z.int(),
  time: milliseconds,
  severity_id: oneOf(1, 2, 3, 4, 5, 6),
  severity: z.enum(['Informational', 'Low', 'Medium', 'High', 'Critical']).optional(),
  message: words.optional(),
  status: words.optional(),
  status_detail: words.optional(),
  metadata: z.strictObject({
    uid: words,
    version: z.literal('1.8.0'),
    product: z.strictObject({ name: words, vendor_name: words.optional(), version: words.optional() }),
    profiles: z.array(z.enum(['cloud', 'host'])),
  }),
  cloud: z.strictObject({
    provider: words,
    account: z
      .strictObject({ uid: words, type_id: z.literal(11), type: z.literal('GCP Project') })
      .optional(),
  }),
  api: z.strictObject({ operation: words }).optional(),
  actor: z.strictObject({ user: z.strictObject({ name: words }) }).optional(),
  unmapped: z.looseObject({}).optional(),
};

const eventOf = (category, uid, fields) =>
  z.strictObject({ ...base, category_uid: z.literal(category), class_uid: z.literal(uid), ...fields });

const ocsfSchema = z
  .discriminatedUnion('class_uid', [
    eventOf(0, 0, { activity_id: oneOf() }),
    eventOf(2, 2003, {
      activity_id: oneOf(1, 2, 3),
      status_id: oneOf(1, 2, 3, 4, 5, 6).optional(),
      finding_info: z.strictObject({
        uid: words,
        title: words.optional(),
        desc: z.string().optional(),
        types: z.array(words).optional(),
        created_time: milliseconds.optional(),
        src_url: z.url().optional(),
      }),
      compliance: z.strictObject({
        control: words.optional(),
        desc: words.optional(),
        standards: z.array(words).optional(),
        requirements: z.array(words).optional(),
        status_id: oneOf(1, 2, 3).optional(),
        status: z.enum(['Unknown', 'Pass', 'Warning', 'Fail']).optional(),
      }),
      resources: z.array(z.strictObject({ uid: words })).optional(),
      remediation: z.strictObject({ desc: words }).optional(),
    }),
    eventOf(3, 3004, {
      activity_id: oneOf(1, 2, 3, 4),
      status_id: oneOf(1, 2).optional(),
      entity: z.strictObject({ uid: words, name: words.optional(), type_id: oneOf(), type: words }),
    }),
  ])
  .refine((event) => event.type_uid === event.class_uid * 100 + event.activity_id, 'type_uid');

/** Throws unless the event is valid as it travels. */
export const parseOcsf = (event) => ocsfSchema.parse(JSON.parse(JSON.stringify(event)));

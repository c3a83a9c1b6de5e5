import * as z from 'zod';
import { registry } from '@/lib/core/registry';
import { groupBy } from '@/lib/util/sets';
import { version } from '@/lib/version';
import { type Endpoint, takesJson } from '@/lib/core/endpoint';
import * as endpoints from './endpoints';
import { choices } from './fields';
import { refusalOf } from './permits';
import { problemSchema } from './problem';

function listChoices({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  const from = jsonSchema.choices as keyof typeof choices | undefined;
  if (from) Object.assign(jsonSchema, { enum: choices[from](), choices: undefined });
}

/** The `input` side of a schema is what travels as JSON. */
function jsonSchema(schema: z.ZodType): z.core.JSONSchema.BaseSchema {
  return { ...z.toJSONSchema(schema, { io: 'input', override: listChoices }), $schema: undefined };
}

function accessWords(definition: Endpoint): string {
  const role = (['viewer', 'maintainer'] as const).find((each) => !refusalOf({ role: each }, definition));
  const isOpen = role && !refusalOf({ role, remit: [] }, definition);
  return `Needs the ${role ?? 'admin'} role. ${isOpen ? 'Open' : 'Closed'} to callers who are limited to some projects.`;
}

function operation([operationId, definition]: [string, Endpoint]): object {
  const { path, summary, input, output, status = 200, produces, upload } = definition;
  const { properties = {}, required = [] } = jsonSchema(input);
  const inPath = (name: string): boolean => path.includes(`{${name}}`);
  const fields = Object.entries(properties);
  const bodyFields = takesJson(definition) ? fields.filter(([name]) => !inPath(name)) : [];
  const body = {
    type: 'object',
    properties: Object.fromEntries(bodyFields),
    required: required.filter((name) => !inPath(name)),
    additionalProperties: false,
  };
  return {
    operationId,
    summary,
    description: accessWords(definition),
    parameters: fields
      .filter((field) => !bodyFields.includes(field))
      .map(([name, schema]) => ({
        name,
        in: inPath(name) ? 'path' : 'query',
        required: required.includes(name),
        schema,
      })),
    ...(bodyFields.length > 0 && {
      requestBody: { required: true, content: { 'application/json': { schema: body } } },
    }),
    ...(upload && { requestBody: { required: true, content: { 'application/octet-stream': {} } } }),
    responses: {
      [status]: {
        description: summary,
        content: produces
          ? Object.fromEntries(produces.map((type) => [type, {}]))
          : { 'application/json': { schema: jsonSchema(output) } },
      },
      default: {
        description: 'An error',
        content: { 'application/problem+json': { schema: { $ref: '#/components/schemas/Problem' } } },
      },
    },
  };
}

/** Each with its name. */
export function allEndpoints(): [string, Endpoint][] {
  const groups = [endpoints, ...registry().areas.map((area) => area.endpoints ?? {})];
  return groups.flatMap((group) => Object.entries<Endpoint>(group));
}

export function openApiDocument(): object {
  const byPath = groupBy(allEndpoints(), ([, { path }]) => `/api/v1${path}`);
  return {
    openapi: '3.1.0',
    info: { title: 'Plumbline', version },
    paths: Object.fromEntries(
      [...byPath].map(([path, group]) => [
        path,
        Object.fromEntries(group.map((entry) => [entry[1].method.toLowerCase(), operation(entry)])),
      ]),
    ),
    security: [{ token: [] }],
    components: {
      schemas: { Problem: jsonSchema(problemSchema) },
      securitySchemes: {
        token: { type: 'http', scheme: 'bearer', description: 'Not needed where PLUMBLINE_AUTH is local' },
      },
    },
  };
}

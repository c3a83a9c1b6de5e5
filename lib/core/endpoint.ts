import * as z from 'zod';

/** One definition serves the route, the pages' client and the OpenAPI document. */
export interface Endpoint<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  /** Fields of `input` that it names in braces come from the path. */
  path: string;
  summary: string;
  /** The other fields are the query, or for a POST or PATCH the JSON body. */
  input: Input;
  /** The body is a file instead. */
  upload?: boolean;
  /** For a GET. Any other method needs an admin by default. */
  adminOnly?: boolean;
  /** For a POST that changes nothing, and so needs no admin. */
  forViewers?: boolean;
  output: Output;
  status?: number;
  /** The media types of a reply that the route makes itself. */
  produces?: string[];
}

export function takesJson({ method, upload }: Endpoint): boolean {
  return (method === 'POST' || method === 'PATCH') && !upload;
}

export function download(...produces: string[]): { output: z.ZodType<Response>; produces: string[] } {
  return { output: z.instanceof(Response), produces };
}

export function endpoint<Input extends z.ZodObject, Output extends z.ZodType>(
  definition: Endpoint<Input, Output>,
): Endpoint<Input, Output> {
  return definition;
}

export type InputOf<Definition extends Endpoint> = z.output<Definition['input']>;
export type OutputOf<Definition extends Endpoint> = z.output<Definition['output']>;

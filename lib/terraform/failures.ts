import * as z from 'zod';
import { Undecided } from '@/lib/core/remarks';
import { UserError } from '@/lib/util/user-error';

/** Values that cannot be read leave their resource undecided. Any other error is Plumbline's own, and is thrown on. */
export function asUndecided(error: unknown): Undecided {
  if (error instanceof Undecided) return error;
  if (error instanceof UserError) return new Undecided('unreadable-values', error.message.replace(/\.$/, ''));
  if (!(error instanceof z.ZodError)) throw error;
  const place = error.issues[0]?.path.join('.') || 'their top';
  return new Undecided('unreadable-values', `its values cannot be read, at ${place}`);
}

/** For a question about a resource whose failure is reported when it is applied. */
export function unlessUndecided<Answer>(ask: () => Answer): Answer | undefined {
  try {
    return ask();
  } catch (error) {
    asUndecided(error);
    return undefined;
  }
}

import * as z from 'zod';

// Compiling a schema pays only after many uses. Zod reads this as it makes each, so import this file before any.
z.config({ jitless: true });

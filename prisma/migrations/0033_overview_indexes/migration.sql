-- Open findings are grouped into fixes from this index alone, and in its order.
CREATE INDEX "Finding_open_by_cause" ON "Finding" ("check", rank, cause, project, serial) WHERE "validTo" IS NULL AND state = 'open';

DROP INDEX "Read_state_idx";
CREATE INDEX "Read_state_kind_idx" ON "Read" (state, kind);

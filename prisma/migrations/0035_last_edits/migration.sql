-- A resource's last edit is looked for under its project's name too, where most entries are writes of the IAM policy.
-- IS TRUE keeps a query with this condition off the index of outcomes.
CREATE INDEX "LogEvent_edits" ON "LogEvent" (resource, kind, "endedAt") WHERE (outcome IS NULL AND NOT failed) IS TRUE;

DROP INDEX "Change_resource_idx";
CREATE INDEX "Change_resource_kind_idx" ON "Change" (resource, kind);

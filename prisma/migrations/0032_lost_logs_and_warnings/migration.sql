-- A log that was on and is now off is worse than one that never was.
ALTER TABLE "CoverageRow" ADD COLUMN lost jsonb NOT NULL DEFAULT '{}';

-- What a poll found amiss in the scopes and exclusions, for the pages to show.
ALTER TABLE "Poll" ADD COLUMN warnings text[] DEFAULT ARRAY[]::text[];

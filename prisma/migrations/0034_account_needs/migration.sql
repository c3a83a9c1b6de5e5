-- lib/areas/project/index-needs.ts files versions again, in the same transaction, under accounts named like Google's agents too.
SELECT;

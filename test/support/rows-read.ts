/** How many rows of these tables some work reads. Unlike its time, that is the same on any machine. */
export function rowsRead(db, tables, work) {
  return db.$transaction(
    async (tx) => {
      const soFar = async () =>
        (
          await tx.$queryRaw`SELECT sum(seq_tup_read + idx_tup_fetch)::int AS rows FROM pg_stat_xact_user_tables WHERE relname = ANY(${tables})`
        )[0].rows;
      const before = await soFar();
      await work(tx);
      return (await soFar()) - before;
    },
    { timeout: 60_000 },
  );
}

import type { Google } from '@/lib/core/google';
import type { Listing } from '@/lib/core/reader';
import { readPages } from './paging';

interface TotalsQuery {
  metric: string;
  /** The label of the monitored resource to sum by. */
  label: string;
  /** Epoch milliseconds. */
  from: number;
  to: number;
}

/** The sum of a counter over a stretch of time, for each series that Monitoring has. */
export async function readTotals(
  google: Google,
  projectId: string,
  { metric, label, from, to }: TotalsQuery,
): Promise<Listing<{ key: string; total: number }>> {
  const metrics = await google.client('monitoring');
  const [start, end] = [Math.ceil(from / 1000), Math.ceil(to / 1000)];
  const request = {
    name: `projects/${projectId}`,
    // A project that scopes others' metrics would give theirs too.
    filter: `metric.type = "${metric}" AND resource.labels.project_id = "${projectId}"`,
    interval: { startTime: { seconds: start }, endTime: { seconds: end } },
    aggregation: {
      alignmentPeriod: { seconds: end - start },
      perSeriesAligner: 'ALIGN_SUM' as const,
      crossSeriesReducer: 'REDUCE_SUM' as const,
      groupByFields: [`resource.labels.${label}`],
    },
  };
  return readPages(async (pageToken) => {
    // The gate retries, and paging by hand shows what a page says it lacks.
    const [series, , page] = await metrics.listTimeSeries(
      { ...request, pageToken },
      { autoPaginate: false, retry: null },
    );
    const items = series.flatMap(({ resource, points }) => {
      const key = resource?.labels?.[label];
      const counts = (points ?? []).map(({ value }) => Number(value?.int64Value ?? value?.doubleValue ?? 0));
      return key ? { key, total: counts.reduce((sum, count) => sum + count, 0) } : [];
    });
    const unreachable = page.executionErrors?.length ? ['some time series'] : [];
    return { items, nextPageToken: page.nextPageToken, unreachable };
  });
}

import type { ReactNode } from 'react';
import { Area, AreaChart, CartesianGrid, Legend, Tooltip, XAxis, YAxis } from 'recharts';
import { tick, tooltip } from '@/components/ui/chart-style';
import { Empty } from '@/components/ui/states';
import { formatDay, formatTime } from '@/components/ui/time';
import type { CellCounts } from '@/lib/api/projects';
import { startOfDay } from '@/lib/util/time';

const series = { covered: 'var(--color-good)', unknown: 'var(--color-soft)', missing: 'var(--color-bad)' };
/** The latest step is at least as wide as one of so many. */
const mostSteps = 30;

export function CoverageChart({ history }: { history: (CellCounts & { at: Date })[] }): ReactNode {
  const first = history[0];
  const latest = history.at(-1);
  if (!first || !latest || first === latest)
    return <Empty title="Not enough history yet">The chart starts with the second day of polls.</Empty>;
  const data = history.map(({ at, ...counts }) => ({ time: at.getTime(), ...counts }));
  // Evenly spaced ticks would name one day several times over a short history.
  const ticks = new Map(data.map(({ time }) => [startOfDay(time), time]));
  // A step is drawn from its point onwards, so the latest needs room after it.
  const end =
    latest.at.getTime() + (latest.at.getTime() - first.at.getTime()) / Math.min(data.length, mostSteps);
  return (
    <AreaChart
      responsive
      title="Audit coverage by day"
      data={[...data, { ...latest, time: end }]}
      stackOffset="expand"
      margin={{ top: 16, right: 28, bottom: 8 }}
      className="h-60 w-full"
    >
      <CartesianGrid vertical={false} stroke="var(--color-line)" />
      <XAxis
        dataKey="time"
        type="number"
        domain={['dataMin', 'dataMax']}
        ticks={[...ticks.values()]}
        interval="preserveStartEnd"
        minTickGap={48}
        tickFormatter={formatDay}
        tick={tick}
        stroke="var(--color-line)"
      />
      <YAxis
        tickFormatter={(share: number) => `${Math.round(share * 100)}%`}
        tick={tick}
        axisLine={false}
        tickLine={false}
        width={56}
      />
      <Tooltip
        labelFormatter={(time) => formatTime(Math.min(Number(time), latest.at.getTime()))}
        contentStyle={tooltip}
      />
      <Legend iconType="square" iconSize={10} />
      {Object.entries(series).map(([state, colour]) => (
        <Area
          key={state}
          dataKey={state}
          type="stepAfter"
          stackId="cells"
          stroke={colour}
          strokeWidth={0}
          fill={colour}
          fillOpacity={0.45}
          isAnimationActive={false}
        />
      ))}
    </AreaChart>
  );
}

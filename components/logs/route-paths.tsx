import { ArrowRight, X } from 'lucide-react';
import type { ReactNode } from 'react';
import { historyLink } from '@/components/data/links';
import { Badge, type Tone } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { Named } from '@/components/ui/named';
import type { PathItem, RouteItem } from '@/lib/areas/logs/api';
import { ownerOf } from '@/lib/areas/logs/model/destination';
import { keptWords } from '@/lib/core/log-routes';
import { lastSegment } from '@/lib/core/names';
import { listOf } from '@/lib/util/words';

type Remark = [Tone, string];

function sinkRemark({ stop, takes, exclusions, failing }: PathItem): Remark | undefined {
  if (stop === 'excluded') return ['bad', `excluded by ${listOf(exclusions, 2)}`];
  if (stop) return [stop === 'intercepted' ? 'plain' : 'bad', stopWords[stop]];
  if (failing) return ['bad', 'Google reports errors'];
  if (takes === 'all') return undefined;
  const excluding = exclusions.length ? `, past ${listOf(exclusions, 2)}` : '';
  return takes === 'some' ? ['warn', `takes some${excluding}`] : ['unknown', `may take them${excluding}`];
}

const stopWords = {
  disabled: 'disabled',
  filtered: 'its filter leaves them out',
  intercepted: 'intercepted above',
};

function endRemark({ end, retentionDays, locked }: PathItem, isOn: boolean): Remark {
  const remarks: Record<PathItem['end'], Remark> = {
    bucket: [isOn ? 'good' : 'plain', keptWords(retentionDays ?? 0, locked)],
    export: ['accent', 'retention unknown'],
    unknown: ['unknown', 'unread, or outside the scopes'],
    'no-bucket': ['bad', 'does not exist'],
    'deleted-bucket': ['bad', 'being deleted'],
    refused: ['bad', 'its writer has no grant'],
    'second-project': ['bad', 'not sent on a second time'],
  };
  return remarks[end];
}

interface StationProps {
  role: string;
  name: string;
  /** Where it has a history to link to. */
  kind?: string;
  remark?: Remark;
  /** Nothing gets this far. */
  cut?: boolean;
}

function Station({ role, name, kind, remark, cut }: StationProps): ReactNode {
  const Way = cut ? X : ArrowRight;
  return (
    <div className="flex min-w-0 items-center gap-2">
      <Way size={16} role="img" aria-label={cut ? 'does not reach' : 'to'} className="text-soft shrink-0" />
      <div
        className={`min-w-0 space-y-1 rounded-md border px-3 py-2 wrap-anywhere ${cut ? 'border-dashed' : 'bg-page'}`}
      >
        <p className="text-soft text-xs">
          {role}{' '}
          {kind && (
            <>
              in <Named>{ownerOf(name)}</Named>
            </>
          )}
        </p>
        <p className="font-medium">
          {kind ? (
            <Link className="link" href={historyLink(kind, name)}>
              {lastSegment(name)}
            </Link>
          ) : (
            <Named>{name}</Named>
          )}
        </p>
        {remark && <Badge tone={remark[0]}>{remark[1]}</Badge>}
      </div>
    </div>
  );
}

function PathView({ path, isOn }: { path: PathItem; isOn: boolean }): ReactNode {
  const { via, sink, stop, end, destination } = path;
  const isStored = end === 'bucket' || end === 'deleted-bucket';
  return (
    <li className="flex flex-wrap items-center gap-2">
      {via && (
        <Station
          role="Sink"
          kind="log-sink"
          name={via.sink}
          remark={via.intercepts ? ['accent', 'intercepts'] : undefined}
        />
      )}
      {destination ? (
        <>
          <Station
            role="Sink"
            kind="log-sink"
            name={sink}
            remark={sinkRemark(path)}
            cut={stop === 'intercepted'}
          />
          <Station
            role={isStored ? 'Bucket' : 'Destination'}
            kind={isStored ? 'log-bucket' : undefined}
            name={destination}
            remark={stop ? undefined : endRemark(path, isOn)}
            cut={stop !== null}
          />
        </>
      ) : (
        <Station role="Sinks of" name={sink} remark={['unknown', 'unread, or outside the scopes']} />
      )}
    </li>
  );
}

/** Each way that a log's entries go, from sink to bucket, and where they are lost. */
export function RoutePaths({ route: { paths, switchedOn } }: { route: RouteItem }): ReactNode {
  return (
    <ul aria-label="Paths" className="space-y-2">
      {paths.map((path) => (
        <PathView key={`${path.via?.sink} ${path.sink}`} path={path} isOn={switchedOn === true} />
      ))}
    </ul>
  );
}

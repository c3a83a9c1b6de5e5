import type { ReactNode } from 'react';
import type { Request } from '@/components/data/call';
import { useEndpoint } from '@/components/data/use-endpoint';
import { Badge } from '@/components/ui/badge';
import { Notice } from '@/components/ui/notice';
import { Loaded } from '@/components/ui/states';
import { getReach } from '@/lib/areas/firewall/api';
import { refWords } from '@/lib/areas/firewall/model/clauses';
import { listOf, plural } from '@/lib/util/words';

const looks = {
  allow: { tone: 'good', word: 'allowed' },
  deny: { tone: 'bad', word: 'denied' },
  mixed: { tone: 'warn', word: 'allowed in part' },
  unknown: { tone: 'unknown', word: 'unknown' },
} as const;

export function ReachResult({ request }: { request: Request<typeof getReach> }): ReactNode {
  return (
    <Loaded query={useEndpoint(getReach, request)}>
      {({ outcome, caveats, legs }) => (
        <div role="status" aria-label="Answer" className="space-y-3 wrap-anywhere">
          <p className="font-medium">
            The connection is <Badge tone={looks[outcome].tone}>{looks[outcome].word}</Badge>
            {outcome === 'mixed' && ' It depends on the address, interface or port.'}
          </p>
          {caveats.length > 0 && <Notice tone="warn">{caveats.join(' ')}</Notice>}
          {legs.map(({ direction, at, peer, decisions, passedOver }, index) => (
            <div key={index} className="space-y-1 rounded-md border p-3">
              <p className="text-soft">
                {direction === 'INGRESS' ? `Into ${at}, from ${peer}` : `Out of ${at}, to ${peer}`}
              </p>
              {decisions.map(({ outcome, rule, ranges, doubts }, position) => (
                <p key={position}>
                  <Badge tone={looks[outcome].tone}>{looks[outcome].word}</Badge>{' '}
                  {outcome === 'unknown' ? 'otherwise decided by' : 'by'}{' '}
                  <strong>{rule ? refWords(rule) : 'the implied rule'}</strong>
                  {decisions.length > 1 && ` for ${listOf(ranges)}`}. {doubts.join('. ')}
                </p>
              ))}
              {passedOver.length > 0 && (
                <details open={passedOver.length <= 12} className="text-soft text-xs">
                  <summary className="py-1">{plural(passedOver.length, 'rule')} passed over</summary>
                  {passedOver.map((rule, position) => (
                    <p key={position}>
                      <span className="text-ink">{refWords(rule)}</span> ({rule.action}): {rule.why}
                    </p>
                  ))}
                </details>
              )}
            </div>
          ))}
        </div>
      )}
    </Loaded>
  );
}

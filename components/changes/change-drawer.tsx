import { Link } from '@/components/ui/link';
import { useDrawer } from '@/components/data/use-drawer';
import dynamic from 'next/dynamic';
import type { ReactNode } from 'react';
import { Named } from '@/components/ui/named';
import { historyLink } from '@/components/data/links';
import { useEndpoint } from '@/components/data/use-endpoint';
import { ProjectLink } from '@/components/ui/project-link';
import { Section } from '@/components/ui/card';
import { Drawer } from '@/components/ui/drawer';
import { Facts } from '@/components/ui/facts';
import { Loaded, Loading } from '@/components/ui/states';
import { Time } from '@/components/ui/time';
import { getChange } from '@/lib/api/endpoints';
import { Candidates } from './actor';
import { EffectList } from '@/components/history/effect-list';
import { ReviewLinks } from './review-links';

// Every page has this drawer, and a diff takes the parsers of YAML and CEL.
const DiffView = dynamic(async () => (await import('@/components/history/diff-view')).DiffView, {
  loading: Loading,
});

const ChangeReplay = dynamic(
  async () => (await import('@/components/armor-rules/traffic-replay')).ChangeReplay,
  { ssr: false },
);

function ChangeDetail({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useEndpoint(getChange, { id })}>
      {(change) => (
        <>
          <p className="text-base font-medium wrap-anywhere">{change.summary}</p>
          <Facts>
            {{
              Project: change.project && <ProjectLink id={change.project} />,
              History: (
                <Link className="link" href={historyLink(change.kind, change.resource)}>
                  <Named>{change.resource}</Named>
                </Link>
              ),
              'Pull request': change.review ? (
                <ReviewLinks review={change.review} />
              ) : (
                'It is in no reviewed plan'
              ),
              Happened: (
                <>
                  between <Time at={change.previousReadAt} /> and <Time at={change.observedAt} />
                </>
              ),
            }}
          </Facts>
          <Section title="Who made it">
            <Candidates actors={change.candidates} />
          </Section>
          <Section title="What it did">
            <EffectList effects={change.effects} />
          </Section>
          {change.kind === 'armor-policy' && change.type === 'updated' && change.severity !== 'info' && (
            <Section title="Whom it affects">
              <ChangeReplay id={id} />
            </Section>
          )}
          <Section title="Before and after">
            {change.undone ? (
              <p className="text-soft">
                Another write cancelled this one before the policy was next read, so no version shows it.
              </p>
            ) : (
              <DiffView kind={change.kind} before={change.before} after={change.after} />
            )}
          </Section>
        </>
      )}
    </Loaded>
  );
}

export function ChangeDrawer(): ReactNode {
  const [id, setId] = useDrawer('change');
  if (!id) return null;
  return (
    <Drawer title="Change" onClose={() => setId(null)}>
      <ChangeDetail id={id} />
    </Drawer>
  );
}

import { parseAsInteger, parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useEndpoint } from '@/components/data/use-endpoint';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field, Form } from '@/components/ui/form';
import { listClusters } from '@/lib/areas/firewall/api';
import { ReachResult } from './reach-result';

const parameters = {
  source: parseAsString,
  target: parseAsString,
  interface: parseAsString,
  protocol: parseAsString,
  port: parseAsInteger,
};

function TargetField({ value }: { value: string | null }): ReactNode {
  const clusters = useEndpoint(listClusters, { limit: 1000 }).data?.items ?? [];
  return (
    <>
      <Field
        wide
        required
        label="Cluster or VM"
        name="target"
        list="clusters"
        defaultValue={value ?? ''}
        placeholder="A name, ZONE/NAME or an address"
      />
      <datalist id="clusters">
        {clusters.map(({ resource }) => (
          <option key={resource} value={resource} />
        ))}
      </datalist>
    </>
  );
}

/** With `cluster`, the target is fixed. */
export function ReachForm({ cluster }: { cluster?: string }): ReactNode {
  const [asked, ask] = useQueryStates(parameters);
  const target = cluster ?? asked.target;
  return (
    <Card title="Can this reach that?">
      <div className="space-y-4 p-4">
        <Form onSubmit={({ port, ...values }) => ask({ ...values, port: port ? Number(port) : null })}>
          <Field
            wide
            required
            label="Source"
            name="source"
            list="sources"
            defaultValue={asked.source ?? ''}
            placeholder="An address, range or VM; or pods"
          />
          <datalist id="sources">
            {['control-plane', 'pods', 'nodes', '0.0.0.0/0'].map((source) => (
              <option key={source} value={source} />
            ))}
          </datalist>
          {!cluster && <TargetField value={asked.target} />}
          {!cluster && (
            <Field
              label="Interface"
              name="interface"
              defaultValue={asked.interface ?? ''}
              placeholder="Any, or nic1"
            />
          )}
          <Field required label="Protocol" name="protocol" defaultValue={asked.protocol ?? 'tcp'} />
          <Field label="Port" name="port" type="number" min={0} max={65535} defaultValue={asked.port ?? ''} />
          <Button type="submit">Check</Button>
        </Form>
        {asked.source && target && <ReachResult request={{ ...asked, target }} />}
      </div>
    </Card>
  );
}

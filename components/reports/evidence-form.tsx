import { type ReactNode, useState } from 'react';
import { urlOf } from '@/components/data/call';
import { SubsetFields } from '@/components/projects/subset-fields';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Field, Form, SelectField } from '@/components/ui/form';
import { exportChanges } from '@/lib/api/endpoints';
import { exportEvidence } from '@/lib/areas/audit/api';
import { evidenceCaveat } from '@/lib/areas/audit/model/evidence';
import { day } from '@/lib/util/time';

function download({ from = '', to = '', folder, label, by, format }: Record<string, string>): void {
  const period = { from: new Date(from).toISOString(), to: new Date(Date.parse(to) + day).toISOString() };
  const request = { ...period, folder, label, format: format as 'csv' | 'json' };
  location.assign(
    by === 'change'
      ? urlOf(exportChanges, request)
      : urlOf(exportEvidence, { ...request, by: by === 'control' ? by : undefined }),
  );
}

export function EvidenceForm(): ReactNode {
  const [now] = useState(() => new Date());
  const today = now.toISOString().slice(0, 10);
  const [from, setFrom] = useState(
    new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - (now.getUTCMonth() % 3)))
      .toISOString()
      .slice(0, 10),
  );
  return (
    <Card title="Evidence for auditors">
      <div className="space-y-3 p-4">
        <p className="text-soft">
          When each project, service and log type was covered, missing or not observed, with the granting
          policy, exemptions, route, retention and lock. Deleted projects are included. {evidenceCaveat} Or
          each change, with its author, plan review, verdict and approver.
        </p>
        <Form onSubmit={download}>
          <Field
            required
            type="date"
            label="First day (UTC)"
            name="from"
            max={today}
            value={from}
            onChange={({ target }) => setFrom(target.value)}
          />
          <Field required type="date" label="Last day (UTC)" name="to" min={from} defaultValue={today} />
          <SubsetFields />
          <SelectField
            label="Rows"
            name="by"
            options={[
              ['log', 'Each log'],
              ['control', 'Summary by control'],
              ['change', 'Each change'],
            ]}
          />
          <SelectField
            label="Format"
            name="format"
            options={[
              ['csv', 'CSV'],
              ['json', 'JSON'],
            ]}
          />
          <Button type="submit">Export evidence</Button>
        </Form>
      </div>
    </Card>
  );
}

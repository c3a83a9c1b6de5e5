import type { ReactNode } from 'react';
import { SubsetFields } from '@/components/projects/subset-fields';
import { Checkbox, Field, SelectField } from '@/components/ui/form';
import type { WebhookFields, WebhookFormat } from '@/lib/api/webhooks';
import { useCatalog } from '@/components/data/catalog';
import { severities, type Severity } from '@/lib/core/severity';
import { formats } from './formats';

const severityOptions = severities.map(
  (severity) =>
    [
      severity,
      { critical: severity, info: 'Any severity' }[severity as string] ?? `${severity} or worse`,
    ] as const,
);

export function readWebhookFields(values: Record<string, string>): Omit<WebhookFields, 'enabled'> {
  return {
    name: values.name ?? '',
    severity: values.severity as Severity,
    areas: Object.keys(values).flatMap((name) => /^area (.+)/.exec(name)?.[1] ?? []),
    folder: values.folder || null,
    label: values.label || null,
    unreviewed: Boolean(values.unreviewed),
    reports: Boolean(values.reports),
    complete: Boolean(values.complete),
  };
}

export function WebhookFilterFields({
  format,
  saved,
}: {
  format: WebhookFormat;
  saved?: WebhookFields;
}): ReactNode {
  const { areas } = useCatalog();
  const { severity } = saved ?? formats[format];
  return (
    <>
      <Field
        label="Name"
        name="name"
        maxLength={100}
        placeholder="payments-alerts"
        defaultValue={saved?.name}
      />
      <SelectField
        key={formats[format].severity}
        label="Severity"
        name="severity"
        options={severityOptions}
        defaultValue={severity}
      />
      <SubsetFields folder={saved?.folder} label={saved?.label} />
      <fieldset className="flex w-full flex-wrap gap-x-4 gap-y-1">
        <legend className="text-soft mb-1 text-xs font-medium">Areas (none ticked means all)</legend>
        {areas.map((area) => (
          <Checkbox
            key={area}
            label={area}
            name={`area ${area}`}
            defaultChecked={saved?.areas.includes(area)}
          />
        ))}
      </fieldset>
      <Checkbox
        label="Leave out changes that a plan review let through"
        name="unreviewed"
        defaultChecked={saved?.unreviewed}
      />
      {format !== 'pagerduty' && (
        <div className="w-full">
          {format !== 'splunk' && (
            <Checkbox
              label="Send as many messages as it takes to leave nothing out"
              name="complete"
              defaultChecked={saved?.complete}
            />
          )}
          <Checkbox
            label="Also send a summary of the weekly report"
            name="reports"
            defaultChecked={saved?.reports}
          />
        </div>
      )}
    </>
  );
}

import type { ReactNode } from 'react';
import { useAction } from '@/components/data/use-action';
import { useEndpoint } from '@/components/data/use-endpoint';
import { usePages } from '@/components/data/use-pages';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { Code } from '@/components/ui/code';
import { Field, Form, SelectField } from '@/components/ui/form';
import { Failure, Notice } from '@/components/ui/notice';
import { Empty, Loaded, LoadMore } from '@/components/ui/states';
import { Table } from '@/components/ui/table';
import { Ago, Time } from '@/components/ui/time';
import { getCaller, listTokens, postToken, removeToken } from '@/lib/api/endpoints';
import { type Role, roles, type Token } from '@/lib/api/admin';
import { day } from '@/lib/util/time';
import { selectorWords } from '@/lib/core/rules';

const lifetimes = Object.entries({ 30: 'In 30 days', 90: 'In 90 days', 365: 'In a year', '': 'Never' });

function TokenForm(): ReactNode {
  const make = useAction(postToken);
  const isLocal = useEndpoint(getCaller, {}).data?.via === 'local';
  return (
    <div className="space-y-3 border-b p-4">
      {isLocal && (
        <p className="text-soft">
          This Plumbline has no sign-in. Tokens are asked for once PLUMBLINE_AUTH is token, oidc or iap.
        </p>
      )}
      <Form
        onSubmit={({ name, role, days, label, folder }, form) =>
          make.mutate(
            {
              name,
              role: role as Role,
              label: label?.trim() || undefined,
              folder: folder?.trim() || undefined,
              expiresAt: days ? new Date(Date.now() + Number(days) * day).toISOString() : null,
            },
            { onSuccess: () => form.reset() },
          )
        }
      >
        <Field required wide label="Name" name="name" maxLength={100} placeholder="Who or what will use it" />
        <SelectField label="Role" name="role" options={roles.map((role) => [role, role])} />
        <Field label="Only label" name="label" placeholder="team=payments" />
        <Field label="Only folder" name="folder" placeholder="folders/123" />
        <SelectField label="Expires" name="days" defaultValue="90" options={lifetimes} />
        <Button type="submit" disabled={make.isPending}>
          Make token
        </Button>
      </Form>
      <Failure of={[make]} />
      {make.data?.warnings.map((warning) => (
        <Notice key={warning} tone="warn">
          {warning}
        </Notice>
      ))}
      {make.data && <Code title="The token, shown this once">{make.data.token}</Code>}
    </div>
  );
}

function TokenTable({ tokens }: { tokens: Token[] }): ReactNode {
  const revoke = useAction(removeToken);
  return (
    <>
      <Table
        label="Tokens"
        rows={tokens}
        rowKey={({ id }) => id}
        columns={[
          {
            header: 'Name',
            cell: ({ name, id }) => (
              <div className="min-w-32 wrap-anywhere">
                {name} <span className="text-soft block text-xs">{id}</span>
              </div>
            ),
          },
          { header: 'Role', cell: ({ role }) => role },
          {
            header: 'Projects',
            cell: ({ label, folder }) =>
              selectorWords({ label: label ?? undefined, folder: folder ?? undefined }),
          },
          {
            header: 'Made by',
            cell: ({ createdBy }) => <div className="min-w-20 wrap-anywhere">{createdBy}</div>,
          },
          { header: 'Last used', cell: ({ lastUsedAt }) => (lastUsedAt ? <Ago at={lastUsedAt} /> : 'never') },
          { header: 'Expires', cell: ({ expiresAt }) => (expiresAt ? <Time at={expiresAt} /> : 'never') },
          {
            header: 'State',
            cell: ({ id, name, state }) =>
              state === 'active' ? (
                <Button
                  aria-label={`Revoke ${name}`}
                  onClick={() => confirm(`Revoke ${name}? This cannot be undone.`) && revoke.mutate({ id })}
                >
                  Revoke
                </Button>
              ) : (
                <Badge tone="unknown">{state}</Badge>
              ),
          },
        ]}
      />
      <Failure of={[revoke]} />
    </>
  );
}

export function Tokens(): ReactNode {
  const query = usePages(listTokens, {});
  return (
    <Card title="API tokens">
      <TokenForm />
      <Loaded query={query}>
        {({ items }) => (items.length ? <TokenTable tokens={items} /> : <Empty title="No tokens" />)}
      </Loaded>
      <LoadMore query={query} />
    </Card>
  );
}

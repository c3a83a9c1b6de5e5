import { useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { SubsetFilters } from '@/components/filters/subset-filters';
import { Button } from '@/components/ui/button';
import { FilterBar, Search, Select } from '@/components/ui/filters';
import { InstantField } from '@/components/ui/instant-field';
import { abilities } from '@/lib/areas/iam/model/abilities';
import { lastWeek, questionParameters } from './questions';

type Option = readonly [value: string, text: string];

export function QuestionForm(): ReactNode {
  const [question, set] = useQueryStates(questionParameters);
  const { permission, member, role, project, at, changedSince } = question;
  const asked = abilities.map(({ permissions, words }): Option => [permissions[0], `Who can ${words}`]);
  const days = lastWeek().map((each): Option => [each.at.toISOString(), `At noon ${each.words}`]);
  return (
    <>
      <FilterBar>
        <Select
          label="Ability"
          unset="Who holds anything"
          other="Who has the permission"
          options={asked}
          value={permission}
          onChange={(value) => set({ permission: value })}
        />
        <SubsetFilters />
        <Select
          label="When"
          unset="Now"
          other="At the instant below"
          options={days}
          value={at?.toISOString() ?? null}
          onChange={(value) => set({ at: value ? new Date(value) : null })}
        />
        {Object.values(question).some(Boolean) && <Button onClick={() => set(null)}>Start again</Button>}
      </FilterBar>
      <FilterBar>
        <Search label="Exact member" value={member} onChange={(value) => set({ member: value })} />
        <Search
          label="Exact project id or number"
          value={project}
          onChange={(value) => set({ project: value })}
        />
        <Search
          label="Exact permission"
          value={permission}
          onChange={(value) => set({ permission: value })}
        />
        <Search label="Exact role" value={role} onChange={(value) => set({ role: value })} />
        <InstantField label="As of" value={at} onChange={(value) => set({ at: value })} />
        <InstantField
          label="Changed since"
          value={changedSince}
          onChange={(value) => set({ changedSince: value })}
        />
      </FilterBar>
    </>
  );
}

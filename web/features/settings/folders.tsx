import { FolderSearch } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { FolderRulesView } from "#features/folder-settings/editor.ts";
import { useApi, useApiAll } from "#web/api/hooks.ts";
import { encodePath } from "#web/api/location.ts";
import { SearchInput } from "#web/ui/field.tsx";
import { count } from "#web/ui/format.ts";
import { Stack, Text } from "#web/ui/layout.tsx";
import { RowLink } from "#web/ui/list.tsx";
import { Page } from "#web/ui/page.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import { Table } from "#web/ui/table.tsx";
import { folderName } from "./folder-name.ts";
import { orDash, ruleColumns } from "./rules.tsx";

const mostShown = 100;

export function FoldersPage(): ReactNode {
  const settings = useApiAll("GET /api/folder-settings", { limit: 1000 }, "folders", {
    live: ["folder-settings"],
  });
  return (
    <Page
      title="Folders"
      width="narrow"
      description="Who may run a folder's jobs, and when. A folder's rules hold for everything inside it, and the root folder's for all."
    >
      <Loaded query={settings}>{({ folders }) => <FolderTable ruled={folders} />}</Loaded>
    </Page>
  );
}

function FolderTable({ ruled }: { ruled: FolderRulesView[] }): ReactNode {
  const outline = useApi("GET /api/folder-outline", {}, { live: ["folders"] }).data?.folders ?? [];
  const [filter, setFilter] = useState("");
  const byId = new Map(ruled.map((rules) => [rules.folder, rules]));
  const rows = [...new Set(["_", ...byId.keys(), ...outline.map(({ id }) => id)])]
    .filter((id) => folderName(id).toLowerCase().includes(filter.trim().toLowerCase()))
    .map((id) => ({ id, rules: byId.get(id) }));
  const jobsWithRules = (rules: FolderRulesView | undefined): number => Object.keys(rules?.jobs ?? {}).length;

  return (
    <Stack gap={12}>
      <SearchInput label="Filter folders" value={filter} onValue={setFilter} />
      <Table<(typeof rows)[number]>
        label="Folders"
        rows={rows.slice(0, mostShown)}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={FolderSearch} title="No folder matches">
            Try a shorter filter.
          </EmptyState>
        }
        columns={[
          {
            header: "Folder",
            cell: ({ id }) => (
              <RowLink href={`/settings/folders/${encodePath(id)}`}>{folderName(id)}</RowLink>
            ),
          },
          ...ruleColumns,
          {
            header: "Own rules",
            wideOnly: true,
            cell: ({ rules }) => orDash(jobsWithRules(rules) > 0 && count(jobsWithRules(rules), "job")),
          },
        ]}
      />
      {rows.length > mostShown && (
        <Text muted>Filter to see the other {count(rows.length - mostShown, "folder")}.</Text>
      )}
    </Stack>
  );
}

import { type ReactNode, useState } from "react";
import type { FolderRulesView, RulesView } from "#features/folder-settings/editor.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import { usePathAfter } from "#web/api/location.ts";
import { FolderReporting } from "#web/features/failure-reports/settings.tsx";
import { Button } from "#web/ui/button.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Form, SubmitButton } from "#web/ui/form.tsx";
import { Card, Text } from "#web/ui/layout.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import { Table } from "#web/ui/table.tsx";
import { folderName } from "./folder-name.ts";
import { RuleFields, ruleColumns, rulesOf } from "./rules.tsx";

export function FolderPage(): ReactNode {
  const folder = usePathAfter("/settings/folders");
  const settings = useApi("GET /api/folder-settings", { folder }, { live: ["folder-settings"] });
  return (
    <Page
      title={folderName(folder)}
      crumbs={[{ label: "Folders", href: "/settings/folders" }]}
      width="narrow"
    >
      <Loaded query={settings}>
        {({ folders }) => <FolderRules key={folder} folder={folder} saved={folders[0]} />}
      </Loaded>
    </Page>
  );
}

function FolderRules({ folder, saved }: { folder: string; saved: FolderRulesView | undefined }): ReactNode {
  const outline = useApi("GET /api/folder-outline", {}, { live: ["folders"] }).data?.folders;
  const update = useAction("PATCH /api/folder-settings", { done: "Rules saved" });
  const [editing, setEditing] = useState<string>();
  const ruled = new Map(Object.entries(saved?.jobs ?? {}));
  const jobs = new Set([...(outline?.find(({ id }) => id === folder)?.jobs ?? []), ...ruled.keys()]);

  return (
    <>
      <Section
        title="The whole folder"
        description="These hold for its jobs and for every directory inside it."
      >
        <Card padded>
          <Form
            // A form that kept older rules would undo someone else's change when it is saved.
            key={JSON.stringify([
              saved?.allow ?? [],
              saved?.hours ?? [],
              saved?.approval ?? false,
              saved?.timeout ?? null,
            ])}
            onSubmit={(form) => update.mutateAsync({ folder, ...rulesOf(form) })}
            actions={<SubmitButton needs="folder/edit">Save</SubmitButton>}
          >
            <RuleFields rules={saved} />
          </Form>
        </Card>
      </Section>
      <Section
        title="Single jobs"
        description="A script path, a job skill or a prompt could do any job's work, so every job's allow list, hours and approval hold for those too."
      >
        <Table<{ id: string; rules: RulesView | undefined }>
          label="Jobs"
          rows={Array.from(jobs, (id) => ({ id, rules: ruled.get(id) }))}
          rowKey={({ id }) => id}
          empty={
            <EmptyState title="No jobs of its own">
              The rules above hold for the folders inside it.
            </EmptyState>
          }
          columns={[
            { header: "Job", cell: ({ id }) => <Text strong>{id}</Text> },
            ...ruleColumns,
            {
              header: "Actions",
              hideHeader: true,
              width: 1,
              cell: ({ id }) => (
                <Button
                  size="sm"
                  needs="folder/edit"
                  aria-label={`Edit ${id}`}
                  onClick={() => setEditing(id)}
                >
                  Edit
                </Button>
              ),
            },
          ]}
        />
      </Section>
      <FolderReporting folder={folder} jobs={[...jobs]} />
      {editing !== undefined && (
        <FormDialog
          title={`Rules of ${editing}`}
          submitLabel="Save"
          onSubmit={(form) => update.mutateAsync({ folder, jobs: { [editing]: rulesOf(form) } })}
          onClose={() => setEditing(undefined)}
        >
          <RuleFields rules={ruled.get(editing)} forJob />
        </FormDialog>
      )}
    </>
  );
}

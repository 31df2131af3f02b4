import { Pencil, Trash2, UserPlus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { UserView } from "#features/users/user-admin.ts";
import { useAction, useApiList } from "#web/api/hooks.ts";
import { navigate } from "#web/api/location.ts";
import { useCan, useMe } from "#web/api/me.ts";
import { profileHref } from "#web/app/links.ts";
import { UserName } from "#web/ui/avatar.tsx";
import { Badge } from "#web/ui/badge.tsx";
import { Button, LinkButton } from "#web/ui/button.tsx";
import { CopyField } from "#web/ui/code.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Field, Input, SearchInput } from "#web/ui/field.tsx";
import { capitalize, count } from "#web/ui/format.ts";
import { Inline, Stack, Text } from "#web/ui/layout.tsx";
import { Menu } from "#web/ui/menu.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import { type Column, Table } from "#web/ui/table.tsx";
import { NewPassword, newPasswordOf } from "../account/new-password.tsx";
import { SsoBadge } from "../sso/badge.tsx";
import { AddCommand, useBaseLink } from "./connect.tsx";
import { useRemoveUser } from "./user/remove.ts";

/** Without `user/view`, only the names are known. */
type Listed = Pick<UserView, "id" | "name" | "agent"> & Partial<UserView>;

const detailColumns: Array<Column<Listed>> = [
  { header: "Role", cell: ({ role = "" }) => capitalize(role) },
  {
    header: "Folders",
    wideOnly: true,
    cell: ({ role, folders }) => (
      <Text muted>{folders && role !== "admin" ? count(folders.length, "folder") : "All"}</Text>
    ),
  },
];

export function UsersPage(): ReactNode {
  const detailed = useCan()("user/view");
  const link = useBaseLink();
  const [adding, setAdding] = useState(false);
  const [filter, setFilter] = useState("");
  const route = detailed ? "GET /api/users" : "GET /api/user-directory";
  const list = useApiList(route, { search: filter, limit: 100 }, "users", {
    live: ["users"],
    keepPrevious: true,
  });
  // Once there, it stays, whatever a search leaves of the list.
  const [isLong, setLong] = useState(false);
  if (!isLong && list.data && list.data.length > 12) setLong(true);
  return (
    <Page
      title="Users"
      width="narrow"
      actions={
        <Button variant="primary" icon={UserPlus} needs="user/edit" onClick={() => setAdding(true)}>
          Add user
        </Button>
      }
    >
      <Loaded query={list}>
        {(users) => (
          <Stack gap={12}>
            {isLong && (
              <SearchInput label="Filter users" maxLength={100} value={filter} onValue={setFilter} />
            )}
            <Table<Listed>
              label="Users"
              rows={users}
              rowKey={({ id }) => id}
              empty={<EmptyState title="No user has such a name" />}
              columns={[
                { header: "User", cell: (user) => <Who user={user} /> },
                ...(detailed ? detailColumns : []),
                {
                  header: "Actions",
                  hideHeader: true,
                  width: 1,
                  cell: ({ name }) => <Actions name={name} />,
                },
              ]}
            />
            {list.loadMore && <Button onClick={list.loadMore}>Show more</Button>}
          </Stack>
        )}
      </Loaded>
      {link && (
        <Section
          title="Connect an agent"
          description="An agent signs in with the token of an MCP agent user. Enable MCP on that user's edit page makes one."
        >
          <Stack>
            <CopyField label="Base link" value={link} />
            <CopyField label="MCP endpoint" value={`${link}/api/mcp`} />
            <AddCommand />
          </Stack>
        </Section>
      )}
      {adding && <AddUser onClose={() => setAdding(false)} />}
    </Page>
  );
}

function Who({ user }: { user: Listed }): ReactNode {
  return (
    <Inline wrap>
      <UserName name={user.name} />
      {user.id === useMe().id && <Badge>You</Badge>}
      <SsoBadge user={user} />
      {user.mcp && <Badge tone="accent">MCP</Badge>}
      {user.agent && <Badge>Notes agent</Badge>}
    </Inline>
  );
}

function Actions({ name }: { name: string }): ReactNode {
  const remove = useRemoveUser(name);
  const can = useCan();
  const needs = useMe().name === name || can("user/edit") ? undefined : "user/view";
  const href = profileHref(name);
  return (
    <Inline gap={4}>
      <LinkButton size="sm" href={href} needs={needs}>
        Edit
      </LinkButton>
      <Menu
        label={`More for ${name}`}
        items={[
          { label: "Edit", icon: Pencil, href, needs },
          { label: "Remove", icon: Trash2, danger: true, needs: "user/delete", onSelect: remove },
        ]}
      />
    </Inline>
  );
}

function AddUser({ onClose }: { onClose(): void }): ReactNode {
  const create = useAction("POST /api/users");
  async function submit(form: FormData): Promise<void> {
    const user = await create.mutateAsync({ name: String(form.get("name")), password: newPasswordOf(form) });
    navigate(profileHref(user.name));
  }
  return (
    <FormDialog
      title="Add user"
      description="A new user is a viewer. Their edit page, which comes next, sets the role."
      size="sm"
      submitLabel="Add user"
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="User name" hint="Letters, digits and . _ - @">
        <Input name="name" autoCapitalize="none" spellCheck={false} maxLength={64} required />
      </Field>
      <NewPassword />
    </FormDialog>
  );
}

import { Trash2 } from "lucide-react";
import { Fragment, type ReactNode } from "react";
import { useApi } from "#web/api/hooks.ts";
import { usePathAfter } from "#web/api/location.ts";
import { useMe } from "#web/api/me.ts";
import { Menu } from "#web/ui/menu.tsx";
import { Page } from "#web/ui/page.tsx";
import { Loaded } from "#web/ui/states.tsx";
import { SsoAccount } from "../../sso/account.tsx";
import { FolderLimit } from "./folder-limit.tsx";
import { McpAccess } from "./mcp-access.tsx";
import { PasswordButton } from "./password.tsx";
import { OwnPolicy } from "./policy.tsx";
import { useRemoveUser } from "./remove.ts";
import { Roles } from "./roles.tsx";
import { NamedTokens } from "./tokens.tsx";

export function UserPage(): ReactNode {
  return <EditUser name={usePathAfter("/settings/users")} />;
}

export function ProfilePage(): ReactNode {
  return <EditUser name={useMe().name} />;
}

function EditUser({ name }: { name: string }): ReactNode {
  const query = useApi("GET /api/users/:user", { user: name }, { live: ["users"] });
  // A token's last use changes with no event.
  const tokens = useApi(
    "GET /api/users/:user/tokens",
    { user: name },
    { live: ["tokens", "users"], every: 15_000 },
  );
  const remove = useRemoveUser(name);
  const actions = query.data && (
    <>
      <PasswordButton user={query.data} />
      <Menu
        label={`More for ${name}`}
        items={[{ label: "Remove user", icon: Trash2, danger: true, needs: "user/delete", onSelect: remove }]}
      />
    </>
  );
  return (
    <Page
      title={name}
      crumbs={[{ label: "Users", href: "/settings/users" }]}
      width="narrow"
      actions={actions}
    >
      <Loaded query={query}>
        {(user) => (
          // The key keeps a token that was just shown from staying on another user's page.
          <Fragment key={user.id}>
            <Roles user={user} />
            <SsoAccount user={user} />
            <Loaded query={tokens}>
              {({ mcpToken, tokens }) => (
                <>
                  <McpAccess user={user} token={mcpToken} />
                  <NamedTokens user={user} tokens={tokens} />
                </>
              )}
            </Loaded>
            {user.role !== "admin" && <FolderLimit user={user} />}
            {user.role !== "admin" && <OwnPolicy user={user} />}
          </Fragment>
        )}
      </Loaded>
    </Page>
  );
}

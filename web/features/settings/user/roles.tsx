import type { ReactNode } from "react";
import type { Role } from "#core/permissions.ts";
import { useAction } from "#web/api/hooks.ts";
import { useCan, useMe } from "#web/api/me.ts";
import { confirm } from "#web/ui/confirm.tsx";
import { Field, Select, Switch } from "#web/ui/field.tsx";
import { capitalize } from "#web/ui/format.ts";
import { Card, Stack } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";
import { entriesOf } from "../areas.ts";
import { useInstant } from "../instant.ts";
import styles from "../settings.module.css";
import type { UserProps } from "./guards.ts";

const meanings: Record<Role, string> = {
  viewer: "A viewer reads.",
  runner: "A runner also runs jobs, and edits notes, workflows, schedules and artifacts.",
  admin: "An admin holds every permission in every folder, and has a shell on the server.",
};

export function Roles({ user }: UserProps): ReactNode {
  const isAdmin = useCan()("admin");
  const isOwn = useMe().id === user.id;
  const update = useAction("PATCH /api/users/:user");
  const [role, setRole] = useInstant<Role>(user.role, (role) =>
    update.mutateAsync({ user: user.name, role }),
  );
  const [mcp, setMcp] = useInstant<boolean>(user.mcp, (mcp) => update.mutateAsync({ user: user.name, mcp }));
  const [agent, setAgent] = useInstant<boolean>(user.agent, (agent) =>
    update.mutateAsync({ user: user.name, agent }),
  );

  async function chooseRole(chosen: Role): Promise<void> {
    const question = {
      title: "Give up your admin role?",
      description: "Only another admin can give it back.",
      action: `Become a ${chosen}`,
    };
    if (!isOwn || (await confirm(question))) setRole(chosen);
  }

  return (
    <Section title="Roles" description={isAdmin ? "Changes apply at once." : "Only an admin changes these."}>
      <Card padded>
        <Stack>
          <Field
            label="Role"
            hint={
              meanings[role] + (user.sso ? " Where groups are mapped, each single sign-on sets it anew." : "")
            }
          >
            <Select
              className={styles.short}
              options={entriesOf(meanings).map(([value]) => ({ value, label: capitalize(value) }))}
              value={role}
              onValue={chooseRole}
              disabled={!isAdmin}
            />
          </Field>
          <Switch
            label="MCP agent user"
            hint="The MCP endpoint takes this user's tokens. From then on those tokens cannot change users, secrets or settings. Turning it off ends the MCP token."
            needs="admin"
            checked={mcp}
            onValue={setMcp}
          />
          <Switch
            label="Notes agent"
            hint={`Naming @${user.name} in a note starts Claude on this server.`}
            needs="admin"
            checked={agent}
            onValue={setAgent}
          />
        </Stack>
      </Card>
    </Section>
  );
}

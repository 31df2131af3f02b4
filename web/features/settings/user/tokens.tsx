import { Plus, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { TokenView } from "#features/auth/tokens.ts";
import { useAction } from "#web/api/hooks.ts";
import { useProjects } from "#web/features/tracker/frame/project.ts";
import { Badge } from "#web/ui/badge.tsx";
import { Button, IconButton } from "#web/ui/button.tsx";
import { confirm } from "#web/ui/confirm.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Checkbox, Field, Input } from "#web/ui/field.tsx";
import { Card, Inline, Stack, Text } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";
import { Notice } from "#web/ui/states.tsx";
import { Table } from "#web/ui/table.tsx";
import { Time } from "#web/ui/time.tsx";
import styles from "../settings.module.css";
import { FreshToken } from "./fresh-token.tsx";
import { type UserProps, useHandling } from "./guards.ts";

interface TokenProps extends UserProps {
  tokens: TokenView[];
}

interface Fresh {
  name: string;
  token: string;
}

export function NamedTokens({ user, tokens }: TokenProps): ReactNode {
  const handling = useHandling(user);
  const projects = useProjects().data?.projects ?? [];
  const revoke = useAction("DELETE /api/users/:user/tokens/:name", { done: "Token revoked" });
  const [adding, setAdding] = useState(false);
  const [fresh, setFresh] = useState<Fresh>();

  async function askToRevoke(name: string): Promise<void> {
    const description = "Whatever uses it is signed out at once.";
    if (await confirm({ title: `Revoke the token ${name}?`, description, action: "Revoke" })) {
      revoke.mutate({ user: user.name, name });
    }
  }
  const keyOf = (id: string): string =>
    projects.find(({ projectId }) => projectId === id)?.key ?? "another project";

  return (
    <Section
      title="Named tokens"
      description="For scripts and unattended agents. They do not expire."
      actions={
        <Button icon={Plus} {...handling} onClick={() => setAdding(true)}>
          New token
        </Button>
      }
    >
      {fresh && tokens.some(({ name }) => name === fresh.name) && (
        <Card padded>
          <FreshToken token={fresh.token} forMcp={user.mcp} />
        </Card>
      )}
      {tokens.length === 0 ? (
        <Card padded>
          <Text muted>None yet. New token makes one for the API or the command line.</Text>
        </Card>
      ) : (
        <Table
          label="Named tokens"
          rows={tokens}
          rowKey={({ name }) => name}
          columns={[
            {
              header: "Name",
              cell: ({ name, agent }) => (
                <Inline>
                  <Text strong>{name}</Text>
                  {agent && <Badge title="It reaches the tools, starts jobs and reads">Agent</Badge>}
                </Inline>
              ),
            },
            {
              header: "Reaches",
              wideOnly: true,
              cell: (token) => token.projects?.map(keyOf).join(", ") ?? "All",
            },
            { header: "Created", wideOnly: true, cell: ({ createdAt }) => <Time value={createdAt} /> },
            {
              header: "Last used",
              cell: ({ lastUsedAt }) => (lastUsedAt ? <Time value={lastUsedAt} /> : "Never"),
            },
            {
              header: "Actions",
              hideHeader: true,
              width: 1,
              cell: ({ name }) => (
                <IconButton
                  icon={Trash2}
                  size="sm"
                  label={`Revoke ${name}`}
                  {...handling}
                  onClick={() => askToRevoke(name)}
                />
              ),
            },
          ]}
        />
      )}
      {adding && <NewToken user={user} tokens={tokens} onMade={setFresh} onClose={() => setAdding(false)} />}
    </Section>
  );
}

function NewToken({
  user,
  tokens,
  onMade,
  onClose,
}: TokenProps & { onMade(fresh: Fresh): void; onClose(): void }): ReactNode {
  const create = useAction("POST /api/users/:user/tokens");
  const projects = useProjects().data?.projects ?? [];
  const [name, setName] = useState("");
  const replaces = tokens.some((token) => token.name === name);

  async function submit(form: FormData): Promise<void> {
    const picked = form.getAll("project").map(String);
    const { token } = await create.mutateAsync({
      user: user.name,
      name,
      projects: picked.length > 0 ? picked : undefined,
    });
    onMade({ name, token });
  }
  return (
    <FormDialog
      title="New token"
      size="sm"
      submitLabel={replaces ? "Replace token" : "Create token"}
      onSubmit={submit}
      onClose={onClose}
    >
      <Field label="Name" hint="The audit log shows it beside what the token does.">
        <Input
          placeholder="ci"
          spellCheck={false}
          maxLength={64}
          value={name}
          onValue={(text) => setName(text.trim())}
          required
        />
      </Field>
      {replaces && <Notice tone="warning">There is a token of this name. It will stop working.</Notice>}
      {projects.length > 0 && (
        <Stack gap={5}>
          <Text strong>Narrow to projects</Text>
          <fieldset className={styles.choices} aria-label="Projects">
            {projects.map(({ projectId, key, name }) => (
              <Checkbox key={projectId} name="project" value={projectId} label={`${name} (${key})`} />
            ))}
          </fieldset>
          <Text muted small>
            A narrowed token reaches its projects and the jobs of their folders, and nothing else.
          </Text>
        </Stack>
      )}
    </FormDialog>
  );
}

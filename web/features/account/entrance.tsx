import { useQuery } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { Redirect, useRoute } from "wouter";
import { basePath, request } from "#web/api/client.ts";
import { Code } from "#web/ui/code.tsx";
import { Checkbox, Field, Input } from "#web/ui/field.tsx";
import { Form, SubmitButton } from "#web/ui/form.tsx";
import { Notice } from "#web/ui/states.tsx";
import { SsoButton } from "../sso/button.tsx";
import { SsoEntrance } from "../sso/callback.tsx";
import { useSsoLabel } from "../sso/flow.ts";
import styles from "./entrance.module.css";
import { NewPassword, newPasswordOf } from "./new-password.tsx";
import { Panel } from "./panel.tsx";
import { post, signIn } from "./session.ts";

/** What someone who is not signed in sees, at any link. */
export function Entrance(): ReactNode {
  const [atSetup] = useRoute("/setup");
  const [atCallback] = useRoute("/sso/callback");
  const { data: setup } = useQuery({
    queryKey: ["setup"],
    queryFn: () => request<{ needed: boolean }>(`${basePath}/api/setup`, {}),
  });
  if (atCallback) return <SsoEntrance />;
  const key = location.hash.slice(1);
  return atSetup && key && setup?.needed !== false ? (
    <FirstAdmin setupKey={key} />
  ) : (
    <SignIn noAdmin={setup?.needed === true} />
  );
}

/** The one-time link, opened again by someone who is signed in. */
export function SetupDone(): ReactNode {
  return <Redirect to="/" replace />;
}

function SignIn({ noAdmin }: { noAdmin: boolean }): ReactNode {
  const provider = useSsoLabel();
  async function submit(form: FormData): Promise<void> {
    await signIn(String(form.get("name")), String(form.get("password")));
    location.reload();
  }
  // The button would otherwise push the form down under someone's hands.
  if (provider === undefined) return null;
  return (
    <Panel title="Sign in">
      {noAdmin && (
        <Notice tone="accent" title="There is no admin yet">
          To create one, open the link that the server printed when it started.
        </Notice>
      )}
      {provider && (
        <>
          <SsoButton label={provider} />
          <span className={styles.or}>or with a password</span>
        </>
      )}
      <Form onSubmit={submit}>
        <NameField autoFocus={!provider} />
        <Field label="Password">
          <Input name="password" type="password" autoComplete="current-password" required />
        </Field>
        <SubmitButton variant={provider ? "secondary" : "primary"}>Sign in</SubmitButton>
      </Form>
      <p>
        Lost your password? An admin sets a new one, in Settings or with <Code>task-ui passwd</Code>.
      </p>
    </Panel>
  );
}

function FirstAdmin({ setupKey }: { setupKey: string }): ReactNode {
  async function submit(form: FormData): Promise<void> {
    await post("/api/setup", {
      key: setupKey,
      name: form.get("name"),
      password: newPasswordOf(form),
      claudeRuns: form.has("claudeRuns"),
      runnersAskClaude: form.has("runnersAskClaude"),
    });
    location.replace(`${basePath}/`);
  }
  return (
    <Panel title="Create the first admin">
      <Form onSubmit={submit}>
        <NameField />
        <NewPassword />
        <Checkbox
          name="claudeRuns"
          label="Make claude a runner"
          hint="The agent user claude may then run jobs and workflows. Otherwise it only reads and answers."
        />
        <Checkbox
          name="runnersAskClaude"
          label="Let runners ask Claude"
          hint="Their prompts and notes start Claude Code on this server, at its account's cost."
        />
        <SubmitButton>Create admin</SubmitButton>
      </Form>
      <p>This link works once. Both choices can be changed in Settings.</p>
    </Panel>
  );
}

function NameField({ autoFocus = true }: { autoFocus?: boolean }): ReactNode {
  return (
    <Field label="User name">
      <Input
        name="name"
        autoComplete="username"
        autoCapitalize="none"
        spellCheck={false}
        autoFocus={autoFocus}
        required
      />
    </Field>
  );
}

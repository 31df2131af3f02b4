import type { ReactNode } from "react";
import type { Rules, SsoStatus } from "#features/sso/settings.ts";
import { useAction } from "#web/api/hooks.ts";
import { CopyField } from "#web/ui/code.tsx";
import { Checkbox, Field, Input, Select, Textarea } from "#web/ui/field.tsx";
import { Form, SubmitButton } from "#web/ui/form.tsx";
import { Card, Stack } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";
import { entriesOf } from "../settings/areas.ts";
import styles from "../settings/settings.module.css";

type Saved = SsoStatus["provider"];

/** A field that is left empty takes the server's default, which its placeholder shows. */
export function ProviderForm({ redirectUri, provider, check }: SsoStatus & { check: ReactNode }): ReactNode {
  const save = useAction("PUT /api/sso/settings", { done: "Saved" });

  function submit(form: FormData): Promise<unknown> {
    const text = (name: string): string | undefined => String(form.get(name)).trim() || undefined;
    const number = (name: string): number | undefined => Number(text(name)) || undefined;
    // A group's name may hold spaces and commas, as LDAP's do.
    const lines = (name: string): string[] => text(name)?.split(/\s*\n\s*/) ?? [];
    const words = (name: string): string[] | undefined => text(name)?.match(/[^\s,]+/g) ?? undefined;
    const clientAuth = text("clientAuth") as Rules["clientAuth"] | "none";
    return save.mutateAsync({
      issuer: text("issuer") ?? "",
      clientId: text("clientId") ?? "",
      ...(clientAuth === "none" ? { clientSecret: "" } : { clientAuth, clientSecret: text("clientSecret") }),
      label: text("label"),
      scopes: words("scopes"),
      nameClaim: text("nameClaim"),
      groupsClaim: text("groupsClaim"),
      adminGroups: lines("adminGroups"),
      runnerGroups: lines("runnerGroups"),
      viewerGroups: lines("viewerGroups"),
      domains: words("domains"),
      letInAnyone: form.has("letInAnyone"),
      sessionHours: number("sessionHours"),
      lapseDays: number("lapseDays"),
    });
  }

  return (
    <Form onSubmit={submit} actions={<SubmitButton>{provider ? "Save" : "Turn on"}</SubmitButton>}>
      <Stack gap={28}>
        <Part
          title="Provider"
          description="Any that speaks OpenID Connect. Passwords keep working beside it."
        >
          {check}
          <CopyField
            label="Redirect URI"
            value={redirectUri}
            hint="Register a web client with this at the provider."
          />
          <Client saved={provider} />
        </Part>
        <Part
          title="Who gets in"
          description="One group a line. The highest that someone is in sets their role, at every sign-in. With no groups, admins set the roles."
        >
          <Admission saved={provider} />
        </Part>
        <Part title="Details">
          <Details saved={provider} />
        </Part>
      </Stack>
    </Form>
  );
}

function Part({
  children,
  ...heading
}: {
  title: string;
  description?: string;
  children: ReactNode;
}): ReactNode {
  return (
    <Section {...heading}>
      <Card padded>
        <Stack>{children}</Stack>
      </Card>
    </Section>
  );
}

const clientAuths = [
  { value: "basic", label: "In a Basic header" },
  { value: "post", label: "In the request's body" },
  { value: "none", label: "Never: a public client" },
];

function Client({ saved }: { saved: Saved }): ReactNode {
  return (
    <>
      <Field label="Issuer">
        <Input
          name="issuer"
          mono
          placeholder="https://id.example.com/realms/team"
          defaultValue={saved?.issuer}
          required
        />
      </Field>
      <div className={styles.columns}>
        <Field label="Client ID">
          <Input name="clientId" mono defaultValue={saved?.clientId} required />
        </Field>
        <Field label="Client secret">
          <Input
            name="clientSecret"
            type="password"
            autoComplete="new-password"
            placeholder={saved?.hasSecret ? "Stored; type to replace" : undefined}
          />
        </Field>
        <Field label="Send the secret">
          <Select name="clientAuth" options={clientAuths} defaultValue={saved?.clientAuth} />
        </Field>
      </div>
    </>
  );
}

const groupFields = {
  adminGroups: "Admin groups",
  runnerGroups: "Runner groups",
  viewerGroups: "Viewer groups",
};

function Admission({ saved }: { saved: Saved }): ReactNode {
  return (
    <>
      <div className={styles.columns}>
        {entriesOf(groupFields).map(([name, label]) => (
          <Field key={name} label={label}>
            <Textarea name={name} mono rows={2} defaultValue={saved?.[name].join("\n")} />
          </Field>
        ))}
      </div>
      <Field label="E-mail domains" hint="Verified addresses at these also get in, as viewers.">
        <Input name="domains" mono placeholder="example.com" defaultValue={saved?.domains.join(" ")} />
      </Field>
      <Checkbox
        name="letInAnyone"
        label="Let in everyone else as a viewer"
        hint="Only for a provider of your own. At a public one, that is the whole world."
        defaultChecked={saved?.letInAnyone}
      />
    </>
  );
}

function Details({ saved }: { saved: Saved }): ReactNode {
  return (
    <div className={styles.columns}>
      <Field label="Provider's name" hint="For the sign-in page's button.">
        <Input name="label" maxLength={40} placeholder="single sign-on" defaultValue={saved?.label} />
      </Field>
      <Field label="Sign-in lasts (hours)" hint="Then the provider is asked again.">
        <Input
          name="sessionHours"
          type="number"
          min={1}
          max={720}
          placeholder="24"
          defaultValue={saved?.sessionHours}
        />
      </Field>
      <Field label="Tokens last (days)" hint="After their user's last sign-in.">
        <Input
          name="lapseDays"
          type="number"
          min={1}
          max={365}
          placeholder="30"
          defaultValue={saved?.lapseDays}
        />
      </Field>
      <Field label="Scopes" hint="Some providers need groups here.">
        <Input name="scopes" mono placeholder="openid profile email" defaultValue={saved?.scopes.join(" ")} />
      </Field>
      <Field label="Name claim" hint="Names a new user.">
        <Input name="nameClaim" mono placeholder="preferred_username" defaultValue={saved?.nameClaim} />
      </Field>
      <Field label="Groups claim" hint="Or a path: realm_access.roles">
        <Input name="groupsClaim" mono placeholder="groups" defaultValue={saved?.groupsClaim} />
      </Field>
    </div>
  );
}

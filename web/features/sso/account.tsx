import { Link2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { IdentityView } from "#features/sso/identities.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import { useMe } from "#web/api/me.ts";
import { Button } from "#web/ui/button.tsx";
import { confirm } from "#web/ui/confirm.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Field, Input } from "#web/ui/field.tsx";
import { Card, Facts, Inline, Stack, Text } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";
import { Notice } from "#web/ui/states.tsx";
import { Time } from "#web/ui/time.tsx";
import type { UserProps } from "../settings/user/guards.ts";
import { goToProvider, useSsoLabel } from "./flow.ts";

/** A section of a user's page: their link to the provider, or on one's own page the offer of one. */
export function SsoAccount({ user }: UserProps): ReactNode {
  const isOwn = useMe().id === user.id;
  const label = useSsoLabel();
  const identity = useApi("GET /api/users/:user/sso", { user: user.name }, { live: ["users"] }).data
    ?.identity;
  if (identity) return <Linked identity={identity} isOwn={isOwn} />;
  return isOwn && label && !user.sso && <LinkOffer name={user.name} label={label} />;
}

function Linked({ identity, isOwn }: { identity: IdentityView; isOwn: boolean }): ReactNode {
  const { user, issuer, subject, signedInAt, lapsesAt, state } = identity;
  const unlink = useAction("DELETE /api/users/:user/sso", { done: "Unlinked" });
  const removePassword = useAction("DELETE /api/users/:user/password");
  const needs = isOwn ? undefined : "admin";

  async function askToUnlink(): Promise<void> {
    const description = "Sign-ins through the provider end, and the password is the only way in.";
    if (await confirm({ title: `Unlink ${user}?`, description, action: "Unlink" })) unlink.mutate({ user });
  }
  async function askToRemovePassword(): Promise<void> {
    const description =
      "Every browser is signed out, and from then on the provider alone decides who gets in.";
    const question = { title: `Remove the password of ${user}?`, description, action: "Remove password" };
    if (await confirm(question)) removePassword.mutate({ user });
  }

  return (
    <Section title="Single sign-on">
      <Card padded>
        <Stack>
          {state === "lapsed" && (
            <Notice tone="warning">The tokens and schedules of {user} rest until their next sign-in.</Notice>
          )}
          <Facts
            facts={{
              Provider: issuer,
              Subject: subject,
              "Last sign-in": <Time value={signedInAt} />,
              "Tokens lapse": state === "active" && lapsesAt && <Time value={lapsesAt} />,
            }}
          />
          {!lapsesAt && (
            <Inline wrap>
              <Button needs={needs} onClick={askToRemovePassword}>
                Remove password
              </Button>
              <Button needs={needs} onClick={askToUnlink}>
                Unlink
              </Button>
            </Inline>
          )}
        </Stack>
      </Card>
    </Section>
  );
}

function LinkOffer({ name, label }: { name: string; label: string }): ReactNode {
  const [open, setOpen] = useState(false);
  return (
    <Section
      title="Single sign-on"
      actions={
        <Button icon={Link2} onClick={() => setOpen(true)}>
          Link account
        </Button>
      }
    >
      <Card padded>
        <Text muted>Link your account to sign in with {label}, and keep your work and tokens.</Text>
      </Card>
      {open && (
        <FormDialog
          title={`Link to ${label}`}
          description="You sign in at the provider next. Where groups are mapped, yours then set your role."
          size="sm"
          submitLabel="Continue"
          onSubmit={(form) => goToProvider({ link: { name, password: String(form.get("password")) } })}
          onClose={() => setOpen(false)}
        >
          <Field label="Current password">
            <Input name="password" type="password" autoComplete="current-password" required />
          </Field>
        </FormDialog>
      )}
    </Section>
  );
}

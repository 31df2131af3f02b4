import { type ReactNode, useEffect, useState } from "react";
import type { NameTaken } from "#features/sso/admission.ts";
import type { SsoOutcome } from "#features/sso/routes.ts";
import { basePath } from "#web/api/client.ts";
import { LinkButton } from "#web/ui/button.tsx";
import { Field, Input } from "#web/ui/field.tsx";
import { Form, SubmitButton } from "#web/ui/form.tsx";
import { sentence } from "#web/ui/format.ts";
import { Stack } from "#web/ui/layout.tsx";
import { Page } from "#web/ui/page.tsx";
import { Loading, Notice } from "#web/ui/states.tsx";
import { Panel } from "../account/panel.tsx";
import { post } from "../account/session.ts";
import { goToProvider } from "./flow.ts";

/** Where the provider sends back someone who is not signed in. */
export function SsoEntrance(): ReactNode {
  return (
    <Panel title="Single sign-on">
      <Arrival />
    </Panel>
  );
}

/** The same for someone who is, as when they link their account. */
export function SsoCallbackPage(): ReactNode {
  return (
    <Page title="Single sign-on" width="narrow">
      <Arrival />
    </Page>
  );
}

/** One for each load of the page, as a second would be a replay. */
let finishing: Promise<SsoOutcome> | undefined;

function Arrival(): ReactNode {
  const [outcome, setOutcome] = useState<SsoOutcome | Error>();
  useEffect(() => {
    finishing ??= post<SsoOutcome>("/api/sso/finish", { query: location.search });
    finishing.then(
      (done) => (done.taken ? setOutcome(done) : location.replace(basePath + done.returnTo)),
      setOutcome,
    );
  }, []);

  if (!(outcome instanceof Error)) {
    return outcome?.taken ? <Taken {...outcome.taken} returnTo={outcome.returnTo} /> : <Loading />;
  }
  return (
    <Stack>
      <Notice tone="danger">{sentence(outcome.message)}</Notice>
      <LinkButton href="/">Start again</LinkButton>
    </Stack>
  );
}

function Taken({ name, otherName, returnTo }: NameTaken & { returnTo: string }): ReactNode {
  const link = (form: FormData): Promise<void> =>
    goToProvider({
      returnTo,
      link: { name: String(form.get("name")), password: String(form.get("password")) },
    });
  return (
    <Stack>
      <Notice tone="accent" title={`There is already a user ${name}`}>
        If that is you, give the password once to link the two.
      </Notice>
      <Form onSubmit={link}>
        <Field label="User name">
          <Input name="name" autoComplete="username" defaultValue={name} required />
        </Field>
        <Field label="Password">
          <Input name="password" type="password" autoComplete="current-password" autoFocus required />
        </Field>
        <SubmitButton>Link and sign in</SubmitButton>
      </Form>
      <Form onSubmit={() => goToProvider({ returnTo, otherName: true })}>
        <SubmitButton variant="secondary">Continue as {otherName}</SubmitButton>
      </Form>
    </Stack>
  );
}

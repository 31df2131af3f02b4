import { KeyRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { api } from "#web/api/client.ts";
import { useMe } from "#web/api/me.ts";
import { Button } from "#web/ui/button.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Field, Input } from "#web/ui/field.tsx";
import { toast } from "#web/ui/toast.tsx";
import { NewPassword, newPasswordOf } from "../../account/new-password.tsx";
import { signIn } from "../../account/session.ts";
import { type UserProps, useHandling } from "./guards.ts";

export function PasswordButton({ user }: UserProps): ReactNode {
  const isOwn = useMe().id === user.id;
  const [open, setOpen] = useState(false);
  const changesOwn = isOwn && user.hasPassword;
  const handling = useHandling(user);
  const title = changesOwn ? "Change password" : "Set password";

  async function submit(form: FormData): Promise<void> {
    const password = newPasswordOf(form);
    await api("PUT /api/users/:user/password", {
      user: user.name,
      password,
      current: form.get("current")?.toString(),
    });
    if (isOwn) {
      // The change has ended this browser's sign-in too.
      await signIn(user.name, password);
      location.reload();
    }
    toast("Password saved");
  }
  return (
    <>
      <Button
        icon={KeyRound}
        {...handling}
        {...(user.sso && !user.hasPassword && { needs: "admin" })}
        onClick={() => setOpen(true)}
      >
        {title}
      </Button>
      {open && (
        <FormDialog
          title={title}
          description={`${isOwn ? "Your other browsers are" : `Every browser of ${user.name} is`} signed out. Tokens keep working.`}
          size="sm"
          submitLabel={title}
          onSubmit={submit}
          onClose={() => setOpen(false)}
        >
          {changesOwn && (
            <Field label="Current password">
              <Input name="current" type="password" autoComplete="current-password" required />
            </Field>
          )}
          <NewPassword label="New password" />
        </FormDialog>
      )}
    </>
  );
}

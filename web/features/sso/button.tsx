import { LogIn } from "lucide-react";
import type { ReactNode } from "react";
import { Form, SubmitButton } from "#web/ui/form.tsx";
import { goToProvider } from "./flow.ts";

export function SsoButton({ label }: { label: string }): ReactNode {
  return (
    <Form onSubmit={() => goToProvider()}>
      <SubmitButton icon={LogIn} autoFocus>
        Sign in with {label}
      </SubmitButton>
    </Form>
  );
}

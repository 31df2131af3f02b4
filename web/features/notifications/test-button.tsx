import { Send } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "#web/api/hooks.ts";
import { Button } from "#web/ui/button.tsx";
import { toast } from "#web/ui/toast.tsx";

export function TestButton({ id }: { id: string }): ReactNode {
  const test = useAction("POST /api/receivers/:id/test");
  const onSuccess = ({ error }: { error: string | null }): void =>
    error ? toast.error(`the test failed: ${error}`) : toast("The test was delivered.");
  return (
    <Button size="sm" icon={Send} busy={test.isPending} onClick={() => test.mutate({ id }, { onSuccess })}>
      Send a test
    </Button>
  );
}

import type { TriggerWithSecret } from "#features/triggers/operations.ts";
import { Button } from "#web/ui/button.tsx";
import { CopyField } from "#web/ui/code.tsx";
import { showDialog } from "#web/ui/confirm.tsx";
import { Dialog } from "#web/ui/dialog.tsx";
import { Inline, Spacer, Stack } from "#web/ui/layout.tsx";
import { senders } from "./senders.ts";

const example = (link: string): string => `body="{\\"id\\": \\"$(date +%s%N)\\"}"
signature=$(printf %s "$body" | openssl dgst -sha256 -hmac "$SECRET" -r | cut -d' ' -f1)
curl ${link} -H "X-Hub-Signature-256: sha256=$signature" --json "$body"`;

export function showSecret({ sender, hookUrl, secret }: TriggerWithSecret): void {
  showDialog((close) => (
    <Dialog sticky title="Set up the sender" description={senders[sender].setup} onClose={close}>
      <Stack>
        <CopyField label="Link" value={hookUrl} />
        <CopyField label="Secret" value={secret} hint="It is shown only this once." />
        {sender === "generic" && (
          <CopyField label="Example" value={example(hookUrl)} hint="Set SECRET to the secret first." />
        )}
        <Inline>
          <Spacer />
          <Button variant="primary" onClick={close}>
            Done
          </Button>
        </Inline>
      </Stack>
    </Dialog>
  ));
}

import { type ReactNode, useState } from "react";
import type { MetricsStatus } from "#features/metrics/token.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import { Button } from "#web/ui/button.tsx";
import { Code, CopyField } from "#web/ui/code.tsx";
import { confirm } from "#web/ui/confirm.tsx";
import { Card, Facts, Inline, Stack, Text } from "#web/ui/layout.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { Loaded } from "#web/ui/states.tsx";
import { Time } from "#web/ui/time.tsx";
import { FreshToken } from "../settings/user/fresh-token.tsx";

export function MonitoringPage(): ReactNode {
  // A scrape makes no event.
  const status = useApi("GET /api/metrics", {}, { live: ["metrics"], every: 5000 });
  return (
    <Page title="Monitoring" width="narrow">
      <Section
        title="Prometheus metrics"
        description="Runs, the queue, requests, tool calls and the server's health, behind a token that reads nothing else."
      >
        <Card padded>
          <Loaded query={status}>{(saved) => <Metrics {...saved} />}</Loaded>
        </Card>
      </Section>
      <Section title="Logs">
        <Card padded>
          <Text muted>
            Started with <Code>TASK_UI_LOG=json</Code>, the server writes a line of JSON to stderr for each
            request and each error. Every answer has its request's ID in <Code>X-Request-Id</Code>.
          </Text>
        </Card>
      </Section>
    </Page>
  );
}

function Metrics({ url, createdAt, scrapedAt }: MetricsStatus): ReactNode {
  const create = useAction("POST /api/metrics/token");
  const remove = useAction("DELETE /api/metrics/token", { done: "Metrics are off" });
  const [fresh, setFresh] = useState<string>();
  const makeToken = (): void => create.mutate({}, { onSuccess: ({ token }) => setFresh(token) });
  const ask = (title: string, action: string): Promise<boolean> =>
    confirm({ title, action, description: "Scrapes with the present token fail from now on." });

  if (!createdAt) {
    return (
      <Inline wrap gap={12}>
        <Button variant="primary" busy={create.isPending} onClick={makeToken}>
          Turn on
        </Button>
        <Text muted>Metrics are off. Turning them on makes their token.</Text>
      </Inline>
    );
  }
  return (
    <Stack>
      {fresh && <FreshToken token={fresh} forMcp={false} />}
      <Facts
        facts={{
          "Token made": <Time value={createdAt} />,
          "Last scrape": scrapedAt ? <Time value={scrapedAt} /> : "None yet",
        }}
      />
      <CopyField
        label="For prometheus.yml"
        value={scrapeConfig(new URL(url))}
        hint="Put the token in that file."
      />
      <Inline wrap>
        <Button onClick={async () => (await ask("Replace the token?", "Replace")) && makeToken()}>
          Replace token
        </Button>
        <Button onClick={async () => (await ask("Turn off metrics?", "Turn off")) && remove.mutate({})}>
          Turn off
        </Button>
      </Inline>
    </Stack>
  );
}

function scrapeConfig({ protocol, host, pathname }: URL): string {
  return `scrape_configs:
  - job_name: task-ui
    scheme: ${protocol.slice(0, -1)}
    metrics_path: ${pathname}
    authorization:
      credentials_file: /etc/prometheus/task-ui.token
    static_configs:
      - targets: ["${host}"]`;
}

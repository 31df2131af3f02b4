import { Sparkles } from "lucide-react";
import type { ReactNode } from "react";
import { useAction } from "#web/api/hooks.ts";
import { useClaudeProblem } from "#web/features/claude/use-problem.ts";
import { isLive } from "#web/features/runs/queries.ts";
import { Button, TextLink } from "#web/ui/button.tsx";
import { Text } from "#web/ui/layout.tsx";
import { Markdown } from "#web/ui/markdown.tsx";
import { Time } from "#web/ui/time.tsx";
import styles from "./hosts.module.css";
import { useInventory } from "./inventory.ts";

export function SummaryButton(): ReactNode {
  const summary = useInventory()?.summary;
  const ask = useAction("POST /api/inventory/summary");
  return (
    <Button
      icon={Sparkles}
      needs="prompt/edit"
      disabledReason={useClaudeProblem()}
      busy={ask.isPending || Boolean(summary && isLive(summary.state))}
      onClick={() => ask.mutate({})}
    >
      Summarise
    </Button>
  );
}

const freshFor = 60 * 60 * 1000;

/** The user's latest summary. An old one is folded away, as the hosts have moved on. */
export function Summary(): ReactNode {
  const summary = useInventory()?.summary;
  if (!summary) return null;
  const { runId, createdAt, answer, error } = summary;
  return (
    <details key={runId} className={styles.summary} open={Date.now() - Date.parse(createdAt) < freshFor}>
      <summary>
        Claude's summary, <Time value={createdAt} />
      </summary>
      {answer && <Markdown>{answer}</Markdown>}
      <p role="status">
        {error && <Text tone="danger">{error} </Text>}
        {isLive(summary.state) && <Text muted>Claude is reading the inventory. </Text>}
        <TextLink href={`/runs/${runId}`}>Open its run</TextLink>
      </p>
    </details>
  );
}

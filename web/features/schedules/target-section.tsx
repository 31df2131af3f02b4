import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import type { PagedList } from "#web/api/hooks.ts";
import type { FolderSlot } from "#web/app/feature.ts";
import { Button } from "#web/ui/button.tsx";
import { showDialog } from "#web/ui/confirm.tsx";
import { capitalize } from "#web/ui/format.ts";
import { Card } from "#web/ui/layout.tsx";
import { Section } from "#web/ui/page.tsx";

export type SectionTarget = { workflow: string } | FolderSlot;

interface TargetSectionProps<Item> {
  noun: "schedule" | "trigger";
  list: PagedList<Item, unknown>;
  editor(close: () => void): ReactNode;
  children(item: Item): ReactNode;
}

/** The schedules or triggers of one workflow or directory, on its page. */
export function TargetSection<Item>({
  noun,
  list: { data, loadMore },
  editor,
  children,
}: TargetSectionProps<Item>): ReactNode {
  if (!data) return null;
  const add = (
    <Button size="sm" icon={Plus} needs="schedule/edit" onClick={() => showDialog(editor)}>
      Add a {noun}
    </Button>
  );
  return (
    <Section title={`${capitalize(noun)}s`} description={data.length === 0 && "None yet."} actions={add}>
      {data.length > 0 && <Card>{data.map(children)}</Card>}
      {loadMore && <Button onClick={loadMore}>Show more</Button>}
    </Section>
  );
}

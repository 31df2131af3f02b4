import { useRef } from "react";
import type { DismissibleName } from "#features/inbox/items.ts";
import { api } from "#web/api/client.ts";
import { queryClient } from "#web/api/hooks.ts";
import { count } from "#web/ui/format.ts";
import { useHotkey } from "#web/ui/hotkey.ts";
import { toast } from "#web/ui/toast.tsx";

/** With no `ids`, all of the section. */
export type Dismiss = (section: DismissibleName, ids?: string[]) => void;

interface Dismissal {
  section: DismissibleName;
  ids?: string[];
}

const nouns = { mentions: "mention", failures: "failed run" };

async function send(dismissal: Dismissal, dismissed: boolean): Promise<string[]> {
  const { ids } = await api("PATCH /api/inbox/:section", { ...dismissal, dismissed });
  // The sidebar's count would otherwise follow a moment later.
  void queryClient.invalidateQueries({ queryKey: ["GET /api/inbox"] });
  return ids;
}

/** Dismissing, with Undo on its toast and on Z, which goes back one step at a time. */
export function useDismissals(): Dismiss {
  const done = useRef<Dismissal[]>([]);

  function undo(dismissal: Dismissal | undefined): void {
    if (!dismissal) return;
    done.current = done.current.filter((other) => other !== dismissal);
    send(dismissal, false).catch(toast.error);
  }
  useHotkey("z", () => undo(done.current.at(-1)));

  return (section, ids) =>
    void send({ section, ids }, true).then((changed) => {
      if (changed.length === 0) return;
      const dismissal = { section, ids: changed };
      done.current.push(dismissal);
      toast(`Dismissed ${count(changed.length, nouns[section])}`, {
        label: "Undo",
        onSelect: () => undo(dismissal),
      });
    }, toast.error);
}

import { Pause, Pencil, Play, Trash2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Need } from "#web/api/me.ts";
import { Button, IconButton } from "#web/ui/button.tsx";
import { confirm, showDialog } from "#web/ui/confirm.tsx";

interface PauseEditDeleteProps {
  /** Such as "schedule". */
  noun: string;
  /** What deleting it takes along. */
  loss: string;
  paused: boolean;
  needs?: { edit: Need; remove: Need };
  editor(close: () => void): ReactNode;
  onPause(paused: boolean): void;
  onDelete(): void;
}

/** The header's buttons for something that works by itself. */
export function PauseEditDelete({
  noun,
  loss,
  paused,
  needs,
  editor,
  onPause,
  onDelete,
}: PauseEditDeleteProps): ReactNode {
  async function askToDelete(): Promise<void> {
    if (await confirm({ title: `Delete this ${noun}?`, description: loss, action: "Delete" })) onDelete();
  }

  return (
    <>
      <Button icon={paused ? Play : Pause} needs={needs?.edit} onClick={() => onPause(!paused)}>
        {paused ? "Resume" : "Pause"}
      </Button>
      <Button icon={Pencil} needs={needs?.edit} onClick={() => showDialog(editor)}>
        Edit
      </Button>
      <IconButton icon={Trash2} label="Delete" needs={needs?.remove} onClick={askToDelete} />
    </>
  );
}

export const scheduleNeeds = { edit: "schedule/edit", remove: "schedule/delete" } as const;

import { AtSign, CircleDot, CircleX, Hand, type LucideIcon, MessageCircle } from "lucide-react";
import type { DismissibleName, SectionName } from "#features/inbox/items.ts";

interface SectionLook {
  label: string;
  icon: LucideIcon;
  /** The empty state's title, and what would bring something here. */
  nothing: string;
  comes: string;
}

export const sections: Record<SectionName, SectionLook> = {
  approvals: {
    label: "Approvals",
    icon: Hand,
    nothing: "Nothing to approve",
    comes: "When someone asks to run a job that takes approval, and you may run it too, it waits here.",
  },
  threads: {
    label: "Threads",
    icon: MessageCircle,
    nothing: "No thread waits for you",
    comes: "A thread of yours shows here when its agent asks you something, or fails.",
  },
  mentions: {
    label: "Mentions",
    icon: AtSign,
    nothing: "No mentions",
    comes: "A note, task or comment that names you with @ stays here until you answer or dismiss it.",
  },
  failures: {
    label: "Failed runs",
    icon: CircleX,
    nothing: "None of your runs is failing",
    comes: "A run of yours that fails stays here until its job passes again or you dismiss it.",
  },
  tasks: {
    label: "My tasks",
    icon: CircleDot,
    nothing: "You have no open tasks",
    comes: "Tasks that are assigned to you, in any project, stay here until they are done.",
  },
};

export const sectionNames = Object.keys(sections) as SectionName[];

export function isDismissible(name: SectionName): name is DismissibleName {
  return name === "mentions" || name === "failures";
}

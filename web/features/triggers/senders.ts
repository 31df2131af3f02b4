import type { Sender } from "#features/triggers/tables.ts";

/** With where its link and its secret go. */
export const senders: Record<Sender, { label: string; setup: string }> = {
  github: {
    label: "GitHub",
    setup: "In the repository, open Settings, Webhooks, Add webhook. Paste these as Payload URL and Secret.",
  },
  gitlab: {
    label: "GitLab",
    setup: "In the project, open Settings, Webhooks, Add new webhook. Paste these as URL and Secret token.",
  },
  forgejo: {
    label: "Forgejo or Gitea",
    setup: "In the repository, open Settings, Webhooks, Add webhook. Paste these as Target URL and Secret.",
  },
  generic: {
    label: "Any other sender",
    setup: "Sign each request as Standard Webhooks does, or as this command does.",
  },
};

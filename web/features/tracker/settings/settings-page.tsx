import type { ReactNode } from "react";
import { useParams } from "wouter";
import { DefaultChecks } from "#web/features/checks/default-checks.tsx";
import { LinkTabs } from "#web/ui/tabs.tsx";
import { useProject } from "../frame/project.ts";
import { InProject, ProjectPage } from "../frame/project-page.tsx";
import { WithOptions } from "../properties/options.tsx";
import { Folders } from "./folders.tsx";
import { General } from "./general.tsx";
import { Labels } from "./labels.tsx";
import { Lists } from "./lists.tsx";
import { Members } from "./members.tsx";
import { Statuses } from "./statuses.tsx";
import { Transfer } from "./transfer.tsx";
import { Types } from "./types.tsx";

const sections = [
  { path: "", label: "General", content: General },
  { path: "/members", label: "Members", content: Members },
  { path: "/folders", label: "Folders", content: Folders },
  { path: "/checks", label: "Checks", content: DefaultChecks },
  { path: "/statuses", label: "Statuses", content: Statuses },
  { path: "/lists", label: "Lists", content: Lists },
  { path: "/labels", label: "Labels", content: Labels },
  { path: "/types", label: "Types", content: Types },
  { path: "/transfer", label: "Import and export", content: Transfer },
];

export function SettingsPage(): ReactNode {
  return (
    <InProject>
      <Settings />
    </InProject>
  );
}

function Settings(): ReactNode {
  const project = useProject();
  const { section } = useParams();
  const Content = sections.find(({ path }) => path === `/${section}`)?.content ?? General;
  const tabs = sections.map(({ path, label }) => ({ label, href: `${project.path}/settings${path}` }));
  return (
    <ProjectPage width="narrow" toolbar={<LinkTabs label="Settings of the project" tabs={tabs} />}>
      <WithOptions>
        <Content />
      </WithOptions>
    </ProjectPage>
  );
}

import { KeyRound, SquareKanban } from "lucide-react";
import type { ReactNode } from "react";
import type { ProjectView } from "#features/projects/views.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import { useQueryParams } from "#web/api/location.ts";
import { useMe } from "#web/api/me.ts";
import { Standbys } from "#web/features/failure-reports/standbys.tsx";
import { useBaseLink } from "#web/features/settings/connect.tsx";
import { useProjects } from "#web/features/tracker/frame/project.ts";
import { Button, LinkButton } from "#web/ui/button.tsx";
import { CopyField } from "#web/ui/code.tsx";
import { Select } from "#web/ui/field.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { EmptyState, Loaded, Notice } from "#web/ui/states.tsx";
import { BudgetForm } from "./budget-form.tsx";
import { MachineCard } from "./machine-card.tsx";

export function MachinesPage(): ReactNode {
  const query = useProjects();
  const [params, setParams] = useQueryParams();
  const projects = query.data?.projects ?? [];
  const project = projects.find(({ projectId }) => projectId === params.project) ?? projects[0];
  const chooser = project && (
    <Select
      aria-label="Project"
      options={projects.map(({ projectId, name }) => ({ value: projectId, label: name }))}
      value={project.projectId}
      onValue={(id) => setParams({ project: id })}
    />
  );
  const none = (
    <EmptyState
      icon={SquareKanban}
      title="You are in no project"
      action={<LinkButton href="/projects">Go to projects</LinkButton>}
    >
      A machine connects to a project. Create one, or ask to be added to one.
    </EmptyState>
  );
  return (
    <Page title="Machines" width="narrow" actions={chooser}>
      <Loaded query={query}>
        {() => (project ? <ProjectMachines key={project.projectId} project={project} /> : none)}
      </Loaded>
    </Page>
  );
}

function ProjectMachines({ project }: { project: ProjectView }): ReactNode {
  const { projectId } = project;
  const all = useApi("GET /api/machines", {}, { live: ["machines"] }).data?.profiles ?? [];
  const profiles = all.filter((profile) => profile.projectId === projectId);
  return (
    <>
      {profiles.length > 0 && (
        <Section
          title="Your machines"
          description="Only you see them, and no thread starts there without your word."
        >
          {profiles.map((profile) => (
            <MachineCard key={profile.profileId} profile={profile} />
          ))}
        </Section>
      )}
      <Connect project={project} />
      <Standbys project={project} hasMachine={profiles.length > 0} />
      <BudgetForm project={project} />
    </>
  );
}

function Connect({ project }: { project: ProjectView }): ReactNode {
  const { projectId, organization, key, role } = project;
  const link = useBaseLink();
  const user = useMe().name;
  const create = useAction("POST /api/users/:user/tokens");
  const token = create.data?.token;
  const name = (): string => `connect-${key}-${Date.now().toString(36)}`;
  const mint = (
    <Button
      icon={KeyRound}
      busy={create.isPending}
      onClick={() => create.mutate({ user, name: name(), projects: [projectId] })}
    >
      Fill in a new token
    </Button>
  );
  return (
    <Section
      title="Connect a machine"
      description="Agents run on your computer, with its CLIs and their sign-ins, in the checkouts that you name."
      actions={role !== "viewer" && !token && mint}
    >
      {role === "viewer" ? (
        <Notice>Connecting a machine needs the member role in this project.</Notice>
      ) : (
        link && (
          <CopyField
            label="Command"
            value={`TASK_UI_TOKEN=${token ?? "<token>"} task-ui connect --url '${link}' --project ${organization}/${key} .`}
            hint={`Run it in a checkout, or name several in place of the dot. With --max-mode ask, every agent there asks first.${token ? " The token reaches only this project and is shown once; your profile revokes it." : ""}`}
          />
        )
      )}
    </Section>
  );
}

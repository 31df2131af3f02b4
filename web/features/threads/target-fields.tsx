import { Laptop } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import type { ProfileView } from "#features/machines/views.ts";
import type { NewThread } from "#features/threads/fields.ts";
import { useApi, useApiAll } from "#web/api/hooks.ts";
import { withQuery } from "#web/api/location.ts";
import { useProjects } from "#web/features/tracker/frame/project.ts";
import { LinkButton } from "#web/ui/button.tsx";
import { Checkbox, Field, Input, Select } from "#web/ui/field.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import styles from "./composer.module.css";
import { cliLabels } from "./labels.ts";
import { effortOptions, modelOptions, modeOptions } from "./runtime-options.ts";

export type Target = Pick<
  NewThread,
  "profileId" | "pathId" | "cliType" | "cliModel" | "cliEffort" | "cliMode" | "projectAgentId" | "worktree"
>;

interface TargetProps {
  value: Target;
  /** Also called at once to fill in, or put right, the machine, the checkout and the runtime. */
  onChange(target: Target): void;
  /** Offers only this project's machines. */
  projectId?: string;
  /** For threads that failures start: each has an agent, and a branch that its task names. */
  forStandby?: boolean;
}

/** Where and how a thread runs. */
export function TargetFields(props: TargetProps): ReactNode {
  const { projectId, value } = props;
  const machines = useApi("GET /api/machines", {}, { live: ["machines"] });

  function fields({ profiles: all }: { profiles: ProfileView[] }): ReactNode {
    const profiles = all.filter((profile) => !projectId || profile.projectId === projectId);
    const chosen = profiles.find(({ profileId }) => profileId === value.profileId);
    const profile = chosen ?? profiles.find(({ isOnline }) => isOnline) ?? profiles[0];
    if (profile) return <Choices {...props} profiles={profiles} profile={profile} />;
    const connect = (
      <LinkButton href={withQuery("/machines", { project: projectId })}>Connect a machine</LinkButton>
    );
    return (
      <EmptyState icon={Laptop} title="You have no machine here" action={connect}>
        A thread runs on your own computer, with the agent CLIs that are installed there.
      </EmptyState>
    );
  }
  return <Loaded query={machines}>{fields}</Loaded>;
}

/** The target as far as this machine can honour it. */
function fitTo({ profileId, paths, availableClis }: ProfileView, target: Target): Target {
  const usable = paths.filter(({ kind }) => !target.worktree || kind === "repo");
  const parentPathId = paths.find(({ pathId }) => pathId === target.pathId)?.parentPathId;
  const path =
    usable.find(({ pathId }) => pathId === target.pathId) ??
    usable.find(({ pathId }) => pathId === parentPathId) ??
    usable[0];
  const cliType = (availableClis.find(({ type }) => type === target.cliType) ?? availableClis[0])?.type;
  const keepsRuntime = !target.cliType || cliType === target.cliType;
  return {
    ...target,
    ...(!keepsRuntime && { cliModel: undefined, cliEffort: undefined }),
    profileId,
    pathId: path?.pathId,
    cliType,
    worktree: target.worktree && path && { ...target.worktree, parentPathId: path.pathId },
  };
}

function Choices({
  value,
  onChange,
  forStandby,
  profiles,
  profile,
}: TargetProps & { profiles: ProfileView[]; profile: ProfileView }): ReactNode {
  const target = fitTo(profile, value);
  const { pathId = "", cliType, cliModel, cliEffort, worktree } = target;
  const isFit =
    value.profileId === target.profileId &&
    value.pathId === target.pathId &&
    value.cliType === cliType &&
    value.worktree?.parentPathId === worktree?.parentPathId;
  useEffect(() => {
    if (!isFit) onChange(target);
  });

  const { projectId } = profile;
  const projects = useProjects().data?.projects ?? [];
  const agents =
    useApiAll("GET /api/projects/:projectId/agents", { projectId }, "agents", { live: ["project-agents"] })
      .data?.agents ?? [];
  const models = profile.availableClis.find(({ type }) => type === cliType)?.cliModels ?? [];
  const efforts = effortOptions(models, cliModel, cliEffort);
  const set = (changes: Target): void => onChange({ ...target, ...changes });

  const machineOptions = profiles.map(({ profileId, projectId, name, isOnline }) => {
    const key = projects.find((project) => project.projectId === projectId)?.key;
    return { value: profileId, label: `${key ? `${key} · ` : ""}${name}${isOnline ? "" : " (offline)"}` };
  });
  const pathOptions = profile.paths.map(({ pathId, label, kind }) => ({
    value: pathId,
    label: kind === "worktree" ? `Worktree ${label}` : label,
    disabled: kind === "worktree" && !!worktree,
  }));
  const agentOptions = [
    { value: "", label: "None", disabled: forStandby },
    ...agents.map(({ projectAgentId, name }) => ({ value: projectAgentId, label: name })),
  ];

  function chooseMachine(profileId: string): void {
    const staysInProject = profiles.find((other) => other.profileId === profileId)?.projectId === projectId;
    set({ profileId, projectAgentId: staysInProject ? target.projectAgentId : undefined });
  }

  return (
    <>
      <div className={styles.grid}>
        <Field label="Machine">
          <Select options={machineOptions} value={profile.profileId} onValue={chooseMachine} />
        </Field>
        <Field label="Checkout">
          <Select options={pathOptions} value={pathId} onValue={(pathId) => set({ pathId })} />
        </Field>
        <Field label="Runtime" error={!cliType && "No agent CLI is installed there"}>
          <Select
            options={profile.availableClis.map(({ type }) => ({ value: type, label: cliLabels[type] }))}
            value={cliType}
            onValue={(cliType) => set({ cliType, cliModel: undefined, cliEffort: undefined })}
          />
        </Field>
        <Field label="Model">
          <Select
            options={modelOptions(models, cliModel)}
            value={cliModel ?? ""}
            onValue={(model) => set({ cliModel: model || undefined, cliEffort: undefined })}
          />
        </Field>
        <Field label="Effort">
          <Select
            options={efforts}
            disabled={efforts.length === 1}
            value={cliEffort ?? ""}
            onValue={(effort) => set({ cliEffort: effort || undefined })}
          />
        </Field>
        <Field label="Mode">
          <Select
            options={modeOptions(profile.maxMode)}
            value={target.cliMode ?? "ask"}
            onValue={(cliMode) => set({ cliMode })}
          />
        </Field>
        {agents.length > 0 && (
          <Field label="Project agent">
            <Select
              options={agentOptions}
              value={target.projectAgentId ?? ""}
              onValue={(id) => set({ projectAgentId: id || undefined })}
            />
          </Field>
        )}
      </div>
      {!forStandby && (
        <WorktreeFields value={worktree} parentPathId={pathId} onChange={(worktree) => set({ worktree })} />
      )}
    </>
  );
}

interface WorktreeProps {
  value: Target["worktree"];
  parentPathId: string;
  onChange(worktree: Target["worktree"]): void;
}

function WorktreeFields({ value, parentPathId, onChange }: WorktreeProps): ReactNode {
  return (
    <>
      <Checkbox
        label="Work in a new worktree"
        checked={!!value}
        onValue={(on) => onChange(on ? { parentPathId, branch: "" } : undefined)}
      />
      {value && (
        <div className={styles.grid}>
          <Field label="New branch">
            <Input mono required value={value.branch} onValue={(branch) => onChange({ ...value, branch })} />
          </Field>
          <Field label="Start from">
            <Input
              mono
              placeholder="HEAD"
              value={value.baseRef ?? ""}
              onValue={(ref) => onChange({ ...value, baseRef: ref || undefined })}
            />
          </Field>
          <div className={styles.beside}>
            <Checkbox
              label="As origin has it"
              checked={!!value.startFromOrigin}
              onValue={(startFromOrigin) => onChange({ ...value, startFromOrigin })}
            />
          </div>
        </div>
      )}
    </>
  );
}

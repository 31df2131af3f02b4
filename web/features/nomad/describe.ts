import type { Placement } from "#features/nomad/placements.ts";
import type { Needs } from "#features/nomad/tables.ts";
import { folderLabel } from "#web/features/folders/paths.ts";

export function describeResources({ cpu, memory }: Needs): string {
  return `${cpu} MHz, ${memory} MiB`;
}

export function describePlacement(placement: Placement): string {
  if (placement.driver === "local") return "This machine";
  const { driver, image, nodePool, constraints } = placement;
  const parts = [
    image ?? driver,
    describeResources(placement),
    nodePool && `pool ${nodePool}`,
    ...constraints,
  ];
  return parts.filter(Boolean).join(" · ");
}

export function subjectLabel({ folder, job }: Placement): string {
  return job ? `${folderLabel(folder)} › ${job}` : folderLabel(folder);
}

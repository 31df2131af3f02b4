import { type ReactNode, useId, useState } from "react";
import type { Schedule } from "#features/schedules/views.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import { FieldRow } from "#web/features/workflows/target-fields.tsx";
import { Button } from "#web/ui/button.tsx";
import { useDebounced } from "#web/ui/debounce.ts";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Checkbox, Field, Input } from "#web/ui/field.tsx";
import { sentence } from "#web/ui/format.ts";
import { Inline, Text } from "#web/ui/layout.tsx";
import { NextTimes } from "./preview.tsx";
import styles from "./schedules.module.css";
import { runsAsYou, useTarget } from "./use-target.tsx";

const presets = {
  Hourly: "0 * * * *",
  Nightly: "0 3 * * *",
  Weekdays: "0 9 * * mon-fri",
  Monthly: "0 9 1 * *",
};

interface ScheduleDialogProps {
  /** A saved schedule to change, or with no `id` what a new one starts from. */
  schedule: Partial<Schedule>;
  onClose(): void;
}

export function ScheduleDialog({ schedule, onClose }: ScheduleDialogProps): ReactNode {
  const { id } = schedule;
  const target = useTarget(schedule);
  const [timing, setTiming] = useState<Timing>({
    cron: schedule.cron ?? presets.Nightly,
    timezone: schedule.timezone,
  });
  const [catchUp, setCatchUp] = useState(schedule.catchUp ?? false);
  const create = useAction("POST /api/schedules", { done: "Scheduled" });
  const update = useAction("PATCH /api/schedules/:id");

  function save(): Promise<unknown> {
    const fields = { ...target.value, ...timing, catchUp };
    return id ? update.mutateAsync({ id, ...fields }) : create.mutateAsync(fields);
  }

  return (
    <FormDialog
      title={id ? "Edit the schedule" : "New schedule"}
      description={runsAsYou}
      submitLabel={id ? "Save" : "Schedule"}
      onSubmit={save}
      onClose={onClose}
    >
      {target.fields}
      <TimingFields timing={timing} onTiming={setTiming} />
      <Checkbox label="Catch up once after downtime" checked={catchUp} onValue={setCatchUp} />
    </FormDialog>
  );
}

interface Timing {
  cron: string;
  /** Undefined for the instance's zone. */
  timezone: string | undefined;
}

function TimingFields({ timing, onTiming }: { timing: Timing; onTiming(timing: Timing): void }): ReactNode {
  const zonesId = useId();
  const usualZone = useApi("GET /api/instance-settings", {}).data?.timeZone;
  const { data, error } = useApi(
    "GET /api/schedules/preview",
    { ...useDebounced(timing), count: 3 },
    { keepPrevious: true },
  );

  return (
    <>
      <FieldRow>
        <Field label="Cron line">
          <Input mono required value={timing.cron} onValue={(cron) => onTiming({ ...timing, cron })} />
        </Field>
        <Field label="Time zone">
          <Input
            required
            list={zonesId}
            value={timing.timezone ?? usualZone ?? ""}
            onValue={(timezone) => onTiming({ ...timing, timezone })}
          />
          <datalist id={zonesId}>
            {Intl.supportedValuesOf("timeZone").map((zone) => (
              <option key={zone} value={zone} />
            ))}
          </datalist>
        </Field>
      </FieldRow>
      <Inline wrap gap={6} role="group" aria-label="Usual times">
        {Object.entries(presets).map(([name, cron]) => (
          <Button key={name} size="sm" onClick={() => onTiming({ ...timing, cron })}>
            {name}
          </Button>
        ))}
      </Inline>
      <div className={styles.preview}>
        <Text role="status" strong={!error} tone={error ? "danger" : undefined}>
          {error ? sentence(error.message) : data?.reading}
        </Text>
        {data && !error && <NextTimes {...data} />}
      </div>
    </>
  );
}

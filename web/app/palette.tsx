import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { CornerDownLeft, LogOut, Search, UserPen } from "lucide-react";
import { type KeyboardEvent, type ReactNode, use, useEffect, useId, useState } from "react";
import { navigate } from "#web/api/location.ts";
import { signOut, useCan, useMe } from "#web/api/me.ts";
import { useDebounced } from "#web/ui/debounce.ts";
import { Overlay } from "#web/ui/dialog.tsx";
import { Spacer, Text } from "#web/ui/layout.tsx";
import { matching } from "#web/ui/match.ts";
import { reveal } from "#web/ui/reveal.ts";
import { toast } from "#web/ui/toast.tsx";
import type { Command } from "./feature.ts";
import { profileHref, useLinks } from "./links.ts";
import styles from "./palette.module.css";
import { FeaturesContext } from "./slots.tsx";
import { chooseTheme, themes } from "./theme.ts";

function useCommands(): Command[] {
  const { name } = useMe();
  const under = (group: string, commands: Command[]): Command[] =>
    commands.map((command) => ({ ...command, group }));
  return [
    ...under("Go to", useLinks("nav")),
    ...useLinks("commands"),
    ...under("Settings", [
      ...useLinks("settings"),
      { label: "Edit profile", icon: UserPen, href: profileHref(name) },
      ...themes.map(({ name, label, icon }) => ({
        label: `${label} theme`,
        icon,
        run: () => chooseTheme(name),
      })),
      { label: "Sign out", icon: LogOut, run: signOut },
    ]),
  ];
}

/** What the features find. `current` is false while the results are still those of an earlier text. */
function useFound(text: string): { found: Command[]; current: boolean; error: Error | null } {
  const features = use(FeaturesContext);
  const can = useCan();
  const settled = useDebounced(text, 80);
  const {
    data = [],
    isFetching,
    error,
  } = useQuery({
    queryKey: ["palette", settled],
    async queryFn({ signal }): Promise<Command[]> {
      if (!settled) return [];
      const results = await Promise.all(features.map(({ search }) => search?.(settled, signal) ?? []));
      return results.flat();
    },
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return { found: data.filter(({ needs }) => can(needs)), current: settled === text && !isFetching, error };
}

export function Palette({ onClose }: { onClose(): void }): ReactNode {
  const id = useId();
  const [text, setText] = useState("");
  const [place, setPlace] = useState(0);
  const [isEntered, setEntered] = useState(false);
  const known = matching(useCommands(), text, ({ label, group }) => `${label} ${group ?? ""}`);
  const { found, current, error } = useFound(text.trim());
  const groups = Map.groupBy([...known, ...found], ({ group }) => group ?? "Commands");
  const commands = [...groups.values()].flat();
  const active = commands[Math.min(place, commands.length - 1)];
  const nothing = current ? "Nothing matches. Try fewer words." : "Searching…";

  async function choose({ href, run }: Command): Promise<void> {
    onClose();
    if (href) navigate(href);
    await Promise.try(() => run?.()).catch(toast.error);
  }

  // Enter waits for the results of what was typed; those on show may be of an earlier text.
  useEffect(() => {
    if (!isEntered || !(current || (active && known.includes(active)))) return;
    setEntered(false);
    if (active) void choose(active);
  });

  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.nativeEvent.isComposing) return;
    if (step && active) setPlace((commands.indexOf(active) + step + commands.length) % commands.length);
    else if (event.key === "Enter") setEntered(true);
    else return;
    event.preventDefault();
  }

  return (
    <Overlay className={styles.palette} aria-label="Command palette" onClose={onClose}>
      <div className={styles.input}>
        <Search />
        <input
          role="combobox"
          aria-label="Search or run"
          aria-expanded
          aria-controls={id}
          aria-activedescendant={active && `${id}-active`}
          placeholder="Search jobs, runs, tasks, notes and more…"
          autoComplete="off"
          spellCheck={false}
          value={text}
          onKeyDown={onKeyDown}
          onChange={(event) => {
            setText(event.target.value);
            setPlace(0);
            setEntered(false);
          }}
        />
      </div>
      <div id={id} className={styles.results} role="listbox" aria-label="Results" aria-busy={!current}>
        {Array.from(groups, ([group, members]) => (
          // biome-ignore lint/a11y/useSemanticElements: a list box has groups, not field sets
          <div key={group} role="group" aria-label={group}>
            <div className={styles.group} aria-hidden>
              {group}
            </div>
            {members.map((command) => (
              <Option
                key={[command.label, command.hint, command.href].join()}
                command={command}
                activeId={command === active ? `${id}-active` : undefined}
                onPoint={() => setPlace(commands.indexOf(command))}
                onChoose={() => choose(command)}
              />
            ))}
          </div>
        ))}
      </div>
      {(error || !active) && <p className={styles.nothing}>{error?.message ?? nothing}</p>}
    </Overlay>
  );
}

interface OptionProps {
  command: Command;
  activeId: string | undefined;
  onPoint(): void;
  onChoose(): void;
}

function Option({
  command: { label, hint, icon: Icon },
  activeId,
  onPoint,
  onChoose,
}: OptionProps): ReactNode {
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the input keeps the focus and takes the keys
    <div
      id={activeId}
      ref={activeId ? reveal : undefined}
      className={styles.option}
      role="option"
      tabIndex={-1}
      aria-selected={Boolean(activeId)}
      onPointerMove={onPoint}
      onClick={onChoose}
    >
      {Icon && <Icon />}
      <Text truncate>{label}</Text>
      {hint && (
        <Text muted small truncate className={styles.hint}>
          {hint}
        </Text>
      )}
      <Spacer />
      {activeId && <CornerDownLeft />}
    </div>
  );
}

import { dlopen, ptr } from "bun:ffi";
import { once } from "#lib/once.ts";

/** The numbers that differ between x64 and arm64, then those that do not. */
const byArchitecture =
  process.arch === "arm64"
    ? {
        read: 63,
        openat: 56,
        close: 57,
        getdents: 61,
        readlinkat: 78,
        capget: 90,
        capset: 91,
        sigaction: 134,
        prctl: 167,
      }
    : {
        read: 0,
        openat: 257,
        close: 3,
        getdents: 217,
        readlinkat: 267,
        capget: 125,
        capset: 126,
        sigaction: 13,
        prctl: 157,
      };
const numbers = { ...byArchitecture, createRuleset: 444, addRule: 445, restrictSelf: 446 };

// Binding a function costs time in every run, so all calls go through this one.
const libc = once(
  () =>
    dlopen("libc.so.6", { syscall: { args: ["i64", "i64", "i64", "i64", "i64", "i64"], returns: "i32" } })
      .symbols,
);

type Argument = number | NodeJS.TypedArray;

function raw(argument: Argument = 0): number {
  return typeof argument === "number" ? argument : ptr(argument);
}

/** Returns -1 on failure. A typed array is passed as its address. */
export function syscall(name: keyof typeof numbers, ...args: Argument[]): number {
  return libc().syscall(numbers[name], raw(args[0]), raw(args[1]), raw(args[2]), raw(args[3]), raw(args[4]));
}

export function mustCall(name: keyof typeof numbers, ...args: Argument[]): number {
  const result = syscall(name, ...args);
  if (result < 0) throw new Error(`the kernel refused ${name}`);
  return result;
}

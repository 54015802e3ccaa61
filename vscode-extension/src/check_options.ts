const listOptions = { targets: "--target", defines: "-D", includeDirs: "-I", exclude: "--exclude", ignore: "--ignore" };
const textOptions = { memory: "--memory", buildDir: "-p", config: "--config" };
const switches = [
  ["allTargets", true, "--all-targets"],
  ["cuda", true, "--cuda"],
  ["pedantic", true, "--pedantic"],
  ["compile", false, "--no-compile"],
] as const;

/** The editor's settings as options of `gpuls --check`. It has none for `flags`, `severity` and `overrides`. */
export function checkOptions(settings: Record<string, unknown>): string[] {
  const valuesOf = (key: string) => [settings[key]].flat().filter((value) => typeof value === "string" && value !== "");
  return [
    ...Object.entries({ ...listOptions, ...textOptions }).flatMap(([key, option]) =>
      valuesOf(key).flatMap((value) => [option, String(value)]),
    ),
    ...switches.filter(([key, value]) => settings[key] === value).map(([, , option]) => option),
  ];
}

/** Those that `gpuls --doctor` takes too. */
export const doctorOptions = (settings: Record<string, unknown>): string[] =>
  checkOptions({ ...settings, ignore: undefined, pedantic: undefined, compile: undefined });

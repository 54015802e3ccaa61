// What package.json and the schema say, held against the real program.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import manifest from "../package.json";
import schema from "../schemas/gpuls.schema.json";
import { checkOptions, doctorOptions } from "../src/check_options";
import { fromScript, readExtensionFile } from "./environment";

interface Setting {
  markdownDescription: string;
  type: unknown;
  scope?: string;
}

const [projectSettings = {}, editorSettings = {}] = manifest.contributes.configuration.map(
  ({ properties }) => properties as unknown as Record<string, Setting>,
);

const everySetting = {
  targets: schema.definitions.targets.items.examples,
  allTargets: true,
  compile: false,
  cuda: true,
  memory: "managed",
  config: "default",
  defines: ["A=$(b) c"],
  includeDirs: ["my include"],
  flags: ["-cuda"],
  buildDir: ".",
  exclude: ["attic"],
  ignore: ["clang"],
  severity: { "data-race": "error" },
  format: { indent: 2 },
  pedantic: true,
};

const folder = mkdtempSync(path.join(tmpdir(), "gpuls-manifest-"));
after(() => {
  rmSync(folder, { recursive: true });
});

function check(files: Record<string, string>, options: string[] = []) {
  const all = { ".gpuls.json": "{}", "compile_commands.json": "[]", "a.f90": "end\n", ...files };
  for (const [name, text] of Object.entries(all)) writeFileSync(path.join(folder, name), text);
  return spawnSync(fromScript("GPULS_PROGRAM"), ["--check", ...options], { cwd: folder, encoding: "utf8" });
}

const keysOf = (object: object) => Object.keys(object).sort();

test("the settings and the schema have exactly the server's keys", () => {
  const list = /settingsKeys\[\] = \{([^}]*)\}/.exec(
    readExtensionFile("../analysis/project/settings/settings_file.h"),
  )?.[1];
  const keys = (JSON.parse(`[${list ?? ""}]`) as string[]).sort();
  assert.deepEqual(keysOf(everySetting), keys);
  assert.deepEqual(keysOf(schema.definitions), keys);
  assert.deepEqual(keysOf(schema.properties), [...keys, "$schema", "overrides"].sort());
  assert.deepEqual(keysOf(schema.properties.overrides.items.properties), [...keys, "files"].sort());
  assert.deepEqual(keysOf(projectSettings), [...keys, "overrides"].map((key) => `gpuls.${key}`).sort());
});

test("the server takes every key and value that the schema offers, and no other key", () => {
  const overrides = schema.definitions.memory.enum.map((memory) => ({ ...everySetting, files: "*.f90", memory }));
  const { status, stdout, stderr } = check({
    ".gpuls.json": JSON.stringify({ $schema: "", ...everySetting, overrides }),
  });
  assert.equal(status, 0, stdout + stderr);
  assert.equal(check({ ".gpuls.json": '{"yieldToClangd": true}' }).status, 2);
});

test("each setting is described, and as the schema has it", () => {
  for (const [name, setting] of Object.entries({ ...projectSettings, ...editorSettings }))
    assert.ok(setting.markdownDescription, name);
  for (const [key, { markdownDescription, type }] of Object.entries(schema.definitions)) {
    const setting = projectSettings[`gpuls.${key}`];
    assert.deepEqual([setting?.markdownDescription, setting?.type], [markdownDescription, type]);
  }
});

test("a folder's settings cannot choose what is run", () => {
  for (const name of ["gpuls.server.path", "gpuls.server.environment"])
    assert.equal(editorSettings[name]?.scope, "machine");
});

test("the task's options are ones that the program takes", () => {
  const { status, stderr } = check({}, checkOptions(everySetting));
  assert.equal(status, 0, stderr);
  const source = { "a.f90": "#ifdef BAD\nend subroutine\n#endif\nend\n" };
  assert.equal(check(source, checkOptions({})).status, 0);
  assert.equal(check(source, checkOptions({ defines: ["BAD"] })).status, 1);
});

test("the doctor takes its options", () => {
  const args = ["--doctor", ...doctorOptions(everySetting), "absent"];
  // It looks at the folder last, which spares the trial compiles.
  assert.match(spawnSync(fromScript("GPULS_PROGRAM"), args, { encoding: "utf8" }).stderr, /takes one folder/);
});

test("the problem matcher takes each finding once, and none of the lines around it", () => {
  const pattern = new RegExp(manifest.contributes.problemMatchers[0]?.pattern.regexp ?? "");
  const { stdout } = check({ "a.f90": "subroutine first\nend subroutine second ! a.f90:1:1: error: no [no]\n" });
  const [finding, ...others] = stdout.split("\n").flatMap((line) => (pattern.test(line) ? [pattern.exec(line)] : []));
  assert.deepEqual(finding?.slice(1, 5), ["a.f90", "2", "16", "error"]);
  assert.deepEqual(others, []);
});

test("the extension has the program's version", () => {
  const { stdout } = spawnSync(fromScript("GPULS_PROGRAM"), ["--version"], { encoding: "utf8" });
  assert.equal(/\d\S*/.exec(stdout)?.[0], manifest.version);
});

test("it claims only the extensions that no one else does", () => {
  assert.deepEqual(
    manifest.contributes.languages.flatMap(({ extensions }) => extensions ?? []),
    [".cuf", ".hip"],
  );
});

test("the lock file holds no download address", () => {
  assert.doesNotMatch(readExtensionFile("package-lock.json"), /"resolved"/);
});

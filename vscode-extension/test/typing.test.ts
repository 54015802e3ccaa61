// Typing in real VS Code with default settings: nothing may come into the text that the typist did not pick.
import assert from "node:assert/strict";
import path from "node:path";
import { after, before, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { CodeServer } from "./code_server";
import { extensionFolder, readExtensionFile } from "./environment";
import { Workbench } from "./workbench";

/** In milliseconds: a fast typist's key, and their glance at a line that ends in a word. */
const keyTime = 60;
const glanceTime = 400;

const server = new CodeServer(path.join(extensionFolder, "test/project"));
const suggestion = ".suggest-widget.visible .monaco-list-row";
/** On a busy machine VS Code leaves out a re-indent. The grammar suite checks the rules for indents. */
const withoutIndents = (text: string) => text.replace(/^[ \t]+/gm, "");
/** Nothing is suggested in a comment, so typing those would only take time. */
const codeOf = (example: string) => readExtensionFile(`../examples/${example}`).replace(/^ *(!|\/\/) .*\n/gm, "");

class Typist {
  private name = "";

  constructor(readonly window: Workbench) {}

  /** Opens a file at its end, once the server has it. */
  async open(name: string): Promise<void> {
    this.name = name;
    await this.window.openFile(name);
    await this.window.status.filter({ hasText: /sm_80|gfx90a/ }).waitFor();
    await this.press("Control+End");
    await this.window.seeCursorAt(server.read(name).split("\n").length);
  }

  async press(key: string): Promise<void> {
    await Promise.all([this.window.page.keyboard.press(key), setTimeout(keyTime)]);
  }

  /** Leaves indents to the editor, and deletes the closing brackets that it adds to a line that has none. */
  async type(text: string): Promise<void> {
    const lines = withoutIndents(text).split("\n");
    for (const [index, line] of lines.entries()) {
      for (const key of line) await this.press(key);
      if (index === lines.length - 1) return;
      for (let open = line.split(/[({]/).length - line.split(/[)}]/).length; open > 0; --open)
        await this.press("Delete");
      if (/\w$/.test(line)) await setTimeout(glanceTime);
      await this.press("Enter");
    }
  }

  /** Presses the keys while the list of suggestions shows `offered`. */
  async typeAndPress(text: string, offered: string, ...keys: string[]): Promise<void> {
    // VS Code asks for no new list while an earlier request is open, so that one gets time to end.
    await this.type(text.slice(0, -1));
    await setTimeout(3 * glanceTime);
    await this.type(text.slice(-1));
    await this.window.find(suggestion, offered).waitFor();
    for (const key of keys) await this.press(key);
  }

  async savedText(): Promise<string> {
    await this.window.saveAll();
    return server.read(this.name);
  }
}

const fortran = {
  start: "module m\ncontains\nsubroutine twice(i, j)\nend subroutine\nsubroutine s(qz_long)\nreal :: qz_long\n",
  call: "call ",
};
const hip = { start: "#include <hip/hip_runtime.h>\nint twice(int, int);\nvoid f(int qz_long) {\n", call: "" };
/** In our languages, in another extension's, and in VS Code's own. */
const filesForPicking = {
  "own.cuf": fortran,
  "claimed.f95": fortran,
  "plain.f90": fortran,
  "own.hip": hip,
  "claimed.cpp": hip,
};
let first: Typist;
let second: Typist;

before(async () => {
  server.addStandIn("fortran-lang", "linter-gfortran", {
    languages: [{ id: "FortranFreeForm", extensions: [".f95"] }],
  });
  for (const name of ["heat.cuf", "histogram.hip", "words.cuf", "snippets.cuf"]) server.write(name, "");
  for (const [name, { start }] of Object.entries(filesForPicking)) server.write(name, start);
  first = new Typist(await Workbench.open(server));
  second = new Typist(await first.window.openAnother(server));
});

after(async () => {
  server.stop();
  await first.window.close();
});

const retype = (example: string) => async (typist: Typist) => {
  const text = codeOf(example);
  await typist.open(example);
  await typist.type(text);
  assert.equal(withoutIndents(await typist.savedText()), withoutIndents(text));
};

/** The longest first. */
const trials: Record<string, (typist: Typist) => Promise<void>> = {
  "histogram.hip comes out as it was typed": retype("histogram.hip"),
  "heat.cuf comes out as it was typed": retype("heat.cuf"),
  "so do short names and joined ENDs": async (typist) => {
    const text = "module m\ninteger :: i, j, k\nreal :: c\ncontains\nsubroutine s\ndo\nif (i > j) then\nendif\nenddo\n";
    await typist.open("words.cuf");
    await typist.type(text);
    assert.equal(withoutIndents(await typist.savedText()), text);
  },
  "Tab takes a snippet, moves through its placeholders, and does not repeat CALL": async (typist) => {
    await typist.open("snippets.cuf");
    await typist.typeAndPress("subr", "subroutine ... end", "ArrowDown", "ArrowDown", "Tab");
    await typist.type("s");
    await typist.press("Tab");
    await typist.type("n_all");
    await typist.press("Tab");
    await typist.type("integer :: n_all\n");
    await typist.typeAndPress("call lau", "launch", "Tab");
    await typist.type("k");
    await typist.press("Tab");
    await typist.typeAndPress("n_a", "n_all", "Tab");
    await typist.type("64");
    assert.equal(
      withoutIndents(await typist.savedText()),
      "subroutine s(n_all)\ninteger :: n_all\ncall k<<<(n_a + 64 - 1) / 64, 64>>>()\nend subroutine s",
    );
  },
};

for (const [name, { start, call }] of Object.entries(filesForPicking))
  trials[`in ${name}, Enter and a placeholder's Tab take only what was picked`] = async (typist) => {
    await typist.open(name);
    await typist.typeAndPress(`${call}twi`, "twice", "Tab");
    await typist.typeAndPress("qz_lo", "qz_long", "Tab");
    await typist.typeAndPress("qz_lo", "qz_long", "ArrowDown", "Enter", "Escape", "End");
    await typist.type(";\n");
    await typist.typeAndPress("qz_lo", "qz_long", "Enter");
    assert.equal(withoutIndents(await typist.savedText()), `${start}${call}twice(qz_lo, qz_long);\nqz_lo\n`);
  };

// Typing is mostly waiting, so each window takes the next trial as soon as it is free.
test("typing", { concurrency: true }, async (context) => {
  const left = Object.entries(trials);
  const work = async (typist: Typist) => {
    for (let next = left.shift(); next; next = left.shift()) {
      const [name, run] = next;
      await context.test(name, () => run(typist));
    }
  };
  await Promise.all([work(first), work(second)]);
});

// The packaged extension in real VS Code, against the real server. Each step goes on from the one before it.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, before, test } from "node:test";
import { CodeServer, type Neighbour } from "./code_server";
import { extensionFolder, fromScript } from "./environment";
import { eventually, Workbench } from "./workbench";

const server = new CodeServer(path.join(extensionFolder, "test/project"));
const misnamedEnd = "subroutine first\nend subroutine second\n";
const oddName = "$(zap)<i>.hip";
const problem = ".markers-panel .monaco-list-row";
const kernelRow = '[id="workbench.view.extension.gpuls"] .monaco-list-row';
const notification = ".notification-list-item";
const fortls = { program: "fortls", languages: ["FortranFreeForm"] };
const clangd = { program: "clangd-22", languages: ["cpp"] };

let window: Workbench;
let hasFailed = false;

const press = (key: string) => window.page.keyboard.press(key);
const seeText = (name: string, text: string | RegExp) => window.see(`${window.editor(name)} .view-line`, text);
const seeStatus = (text: RegExp) => window.status.filter({ hasText: text }).waitFor();
const seeInCharts = (text: string | RegExp) => window.charts.getByText(text).first().waitFor();

/** What the command line says of the kernel `gravity`. */
function figuresOn(target: string): { registers: number; occupancy: string } {
  const options = { cwd: server.project, encoding: "utf8", env: { ...process.env, GPULS_CACHE_DIR: "" } } as const;
  const args = ["--check", "--format", "json", "--target", target, "nbody.cuf"];
  const { stdout } = spawnSync(fromScript("GPULS_PROGRAM"), args, options);
  const [kernel] = (JSON.parse(stdout) as { kernels: { registers?: number; occupancy: number }[] }).kernels;
  assert.ok(kernel?.registers, `gravity has no figures on ${target}: ${stdout}`);
  return { registers: kernel.registers, occupancy: `${Math.round(kernel.occupancy * 100)}%` };
}

async function seeLensFor(target: string): Promise<void> {
  const { registers, occupancy } = figuresOn(target);
  await window.lens(`${target}: ${registers} registers, 8192 B shared, occupancy ${occupancy}`).waitFor();
}

/** After a failure the window is in no known state, so the remaining steps are not tried. */
function step(name: string, run: () => Promise<void>, needs?: Neighbour): void {
  const skip = needs && spawnSync(needs.program, ["--version"]).error ? `${needs.program} is missing` : false;
  test(name, { skip }, async (context) => {
    if (hasFailed) {
      context.skip("an earlier step failed");
      return;
    }
    try {
      await run();
    } catch (error) {
      hasFailed = true;
      const picture = path.join(path.dirname(fromScript("GPULS_VSIX")), "failure.png");
      await window.page.screenshot({ path: picture });
      context.diagnostic(`the window is shown in ${picture}`);
      throw error;
    }
  });
}

before(async () => {
  const fortran = { languages: [{ id: "FortranFreeForm", aliases: ["Fortran"], extensions: [".f95"] }] };
  server.addStandIn("fortran-lang", "linter-gfortran", fortran, fortls);
  server.addStandIn("llvm-vs-code-extensions", "vscode-clangd", {}, clangd);
  // Were this setting obeyed, no step could pass.
  server.write(".vscode/settings.json", JSON.stringify({ "gpuls.server.path": "/bin/false" }));
  for (const name of ["plain.F90", "claimed.f95", "closed.f"])
    server.write(name, misnamedEnd.replace(/^(?=.)/gm, "      "));
  server.write("ordinary.cpp", "int main() { return undeclared; }\n");
  server.write("gpu.cpp", `${server.read("vote.hip")}int host() { return undeclared; }\n`);
  server.write(
    oddName,
    "#include <hip/hip_runtime.h>\nstruct b {};\ntemplate <class T> __global__ void k(int* x) { *x = 1; }\n" +
      "void run(int* x) { k<b><<<1, 64>>>(x); }\n",
  );
  window = await Workbench.open(server);
});

after(async () => {
  server.stop();
  await window.close();
});

step("a finding is at the right place after é😀, even in an untrusted folder", async () => {
  await window.openFile("simulate.cuf");
  await window.run("Problems: Focus on Problems View");
  const column = (server.read("simulate.cuf").split("\n")[8] ?? "").indexOf("body") + 1;
  await window.find(problem, "'body' is a host array").click();
  await window.see(problem, `[Ln 9, Col ${column}]`);
  await window.see(".squiggly-error");
});

step("kernels are compiled only once the folder is trusted", async () => {
  await window.openFile("nbody.cuf");
  await window.run("gpuls: Show Occupancy Charts");
  await window.see(notification, "no kernel of this file has been compiled");
  await window.run("Notifications: Clear All Notifications");
  await window.trustFolder();
  await window.openFile("nbody.cuf");
  await seeLensFor("sm_80");
});

step("a quick fix mends the finding", async () => {
  await window.openFile("simulate.cuf");
  await window.see(".squiggly-error");
  await window.goTo(9, 54);
  await eventually(async () => {
    await press("Control+.");
    await window.find(".action-widget .monaco-list-row.focused", "Add 'device' to 'body'").waitFor({ timeout: 10_000 });
  });
  await press("Enter");
  await seeText("simulate.cuf", /real\(8\),\sdevice\s::\sbody/);
  await window.seeNo(problem, "host array");
  await window.saveAll();
});

step("a launch leads to its kernel in another file", async () => {
  await window.goTo(9, 27);
  await press("F12");
  await window.see(`${window.editor("nbody.cuf")}.focused`);
  await window.seeCursorAt(5, 33);
  await window.run("View: Toggle Panel Visibility");
});

step("picking a GPU by its name shows the work, and changes the figures", async () => {
  await seeStatus(/^\s*sm_80\s*$/);
  // A quick compile is not shown, so this one is held.
  const workers = server.processes("gpuls-worker");
  for (const id of workers) process.kill(id, "SIGSTOP");
  await window.status.click();
  await window.choose("MI250X", "MI250X");
  await seeStatus(/gfx90a · Compiling kernels/);
  for (const id of workers) process.kill(id, "SIGCONT");
  await seeLensFor("gfx90a");
  await seeStatus(/^\s*gfx90a\s*$/);
  await window.lens("sm_80").waitFor({ state: "detached" });
});

step("settings that the user has not set leave .gpuls.json in force", async () => {
  server.write(".gpuls.json", '{"targets": ["h100", "mi100"], "allTargets": true}');
  await window.status.click();
  await window.choose("project", "Use the project's targets");
  await seeStatus(/sm_90, gfx908/);
  server.write(".gpuls.json", "{}");
  await seeStatus(/sm_80/);
});

step("the Kernels view has each kernel on each target, and a click goes to the source", async () => {
  await window.compareWith("MI250X");
  await window.showKernelsView();
  for (const target of ["sm_80", "gfx90a"]) {
    const { registers, occupancy } = figuresOn(target);
    await window.see(kernelRow, `${target}${occupancy} · ${registers} reg · 8 KiB · no spills`);
  }
  await window.find(kernelRow, "loop, line 34").locator(".label-name").click();
  await window.seeCursorAt(34);
  await window.find(kernelRow, "gravity").locator(".label-name").click();
  await window.seeCursorAt(5);
});

step("a lens opens the charts, which work by keyboard", async () => {
  await window.clickLens(/sm_80.*8192 B shared/, window.find("iframe.webview"));
  const { registers, occupancy } = figuresOn("sm_80");
  await seeInCharts(`${registers} registers: ${occupancy}`);
  await window.charts.locator("circle.kernel").nth(2).waitFor();
  await window.charts.locator("#block").focus();
  await press("Tab");
  await press("Home");
  await seeInCharts("up to 32 registers: 100%");
  await press("ArrowRight");
  await window.charts.locator('[aria-valuetext="up to 40 registers: 75%, limited by registers"]').waitFor();
  await press("Shift+Tab");
  await press("Shift+Tab");
  await press("Enter");
  await seeInCharts(/and \d+ scalar/);
});

step("the charts follow the theme, and run no script but their own", async () => {
  const colour = () =>
    window.charts
      .locator(".line")
      .first()
      .evaluate((line) => getComputedStyle(line).stroke);
  const light = await colour();
  await window.useDarkTheme();
  await eventually(async () => {
    assert.notEqual(await colour(), light);
  });
  const title = await window.charts.locator("body").evaluate((body) => {
    body.append(Object.assign(document.createElement("script"), { textContent: "document.title = 'ran'" }));
    return document.title;
  });
  assert.equal(title, "Kernel");
});

step("the charts follow an edit, and outlast a broken one", async () => {
  await window.find(kernelRow, "gravity").locator(".label-name").click();
  await window.goTo(9, 36);
  await window.page.keyboard.type(" * ");
  await seeInCharts("Out of date");
  await seeInCharts("8 KiB");
  await window.page.keyboard.type("2");
  await seeInCharts("16 KiB");
});

step("the assembly opens beside the source, with matching lines lit both ways", async () => {
  const listing = "gravity.sm_80.ptx";
  await window.clickLens("Assembly", window.find(window.editor(listing)));
  await window.see(`${window.editor(listing)} [class*=TextEditorDecorationType]`);
  await window.goTo(17, 7);
  await eventually(async () => {
    assert.match((await window.litLines(listing)).join(), /bar\.sync/);
    assert.deepEqual(await window.litLines("nbody.cuf"), ["call syncthreads()"]);
  });
  await press("Control+2");
  await window.see(`${window.editor(listing)}.focused`);
  await press("Control+F");
  await window.find(`${window.editor(listing)} .find-part textarea`).fill("st.global");
  await eventually(async () => {
    assert.deepEqual(await window.litLines("nbody.cuf"), ["pull(:, i) = a"]);
  });
});

step("the assembly follows an edit and a rename", async () => {
  await press("Control+1");
  await window.goTo(20, 13);
  await press("Control+Shift+ArrowRight");
  await window.page.keyboard.insertText("abs");
  await seeText("gravity.sm_80.ptx", /abs\.f64/);
  await window.goTo(5, 35);
  await press("F2");
  await window.find(".rename-box input").fill("attract");
  await press("Enter");
  await window.see(window.editor("attract.sm_80.ptx"));
  await window.see(".tab", "Occupancy: attract");
  await window.saveAll();
  await eventually(() => {
    assert.match(server.read("simulate.cuf"), /call attract<<</);
  });
});

step("the charts and a hidden listing stay with their kernel when its file is renamed", async () => {
  const rename = async (old: string, name: string) => {
    await window.find(".tab", "Occupancy: attract").click();
    await seeInCharts(`${old}:5`);
    await window.find(".tab", old).click();
    await window.see(`${window.editor(old)}.focused`);
    await window.run("File: Reveal Active File in Explorer View");
    await window.see(".explorer-folders-view .monaco-list:focus-within .monaco-list-row.focused", old);
    await press("F2");
    await window.find(".explorer-folders-view input").fill(name);
    await press("Enter");
    await seeInCharts(`${name}:5`);
  };
  await rename("nbody.cuf", "stars.cuf");
  await window.find(".tab", "attract.sm_80.ptx").click();
  await seeText("attract.sm_80.ptx", /^\/\/\sattract\son\ssm_80/);
  await rename("stars.cuf", "nbody.cuf");
  await window.charts.getByText("Out of date").waitFor({ state: "hidden" });
});

step("after a reload, the Kernels view has the tabs that have not been shown yet", async () => {
  await window.run("View: Close Editors in Other Groups");
  await window.openFile("simulate.cuf");
  await window.reload();
  await window.see(window.editor("simulate.cuf"));
  await window.showKernelsView();
  await window.see(kernelRow, "attract");
  await window.run("View: Close All Editors");
});

step("the charts stay with their loop when another is added above, and say when it is gone", async () => {
  const loop = (value: string) => `!$cuf kernel do <<<*, *>>>\ndo i = 1, n\na(i) = ${value}\nend do\n`;
  const start = "subroutine both(a, n)\nreal, device :: a(n)\n";
  server.write("loops.cuf", `${start}${loop("1")}${loop("2")}end subroutine\n`);
  await window.openFile("loops.cuf");
  await window.see(kernelRow, "loop, line 7");
  await window.goTo(8, 1);
  await window.run("gpuls: Show Occupancy Charts");
  await seeInCharts("both, loop at line 7");
  await window.find(kernelRow, "loop, line 3").locator(".label-name").click();
  await window.seeCursorAt(3);
  await window.goTo(3, 1);
  await window.page.keyboard.insertText(loop("3"));
  await seeInCharts("both, loop at line 11");
  await window.goTo(11, 1);
  await press("Control+Shift+K");
  await seeInCharts("the kernel is gone");
  await window.saveAll();
  await window.run("View: Close All Editors");
  rmSync(path.join(server.project, "loops.cuf"));
});

step("names of files and kernels stay text", async () => {
  await window.run("gpuls: Choose GPUs…");
  await window.choose("project", "Use the project's targets");
  await window.openFile(oddName, /<i>/);
  await window.see(kernelRow, oddName);
  await window.clickLens("registers", window.charts.getByRole("heading", { name: "k<b>" }));
  await seeInCharts(`${oddName}:3`);
  await window.run("View: Close All Editors");
});

step("a .hip file gets a finding", async () => {
  await window.openFile("vote.hip");
  await window.run("Problems: Focus on Problems View");
  await window.see(problem, /lane mask has 64 bits.*Ln 4/);
  await window.see('[id="status.editor.mode"]', "HIP");
  await window.run("View: Close All Editors");
  await window.seeNo(problem, "lane mask");
});

step("C++ is left to clangd, but for the GPU findings of HIP", async () => {
  await window.openFile("ordinary.cpp");
  await window.openFile("gpu.cpp");
  await window.see(problem, "lane mask has 64 bits");
  await seeStatus(/gfx90a/);
  assert.equal(await window.find(problem, "undeclared").count(), 0);
  server.configure({ "gpuls.yieldToClangd": false });
  await window.see(problem, /undeclared.*Ln 6/);
  await window.openFile("ordinary.cpp");
  await window.status.waitFor({ state: "hidden" });
  assert.equal(await window.find(problem, "ordinary.cpp").count(), 0);
  await window.run("View: Close All Editors");
});

step("Fortran is served under another extension's language, and its safe fixes are applied on command", async () => {
  server.configure({
    "editor.codeActionsOnSave": { "source.fixAll.gpuls": "explicit" },
    "gpuls.exclude": ["*.{hip,cpp}"],
  });
  await window.openFile("claimed.f95");
  await window.see('[id="status.editor.mode"]', /^\s*Fortran\s*$/);
  await window.see(".squiggly-error");
  await window.run("gpuls: Apply Safe Fixes");
  await seeText("claimed.f95", /end\ssubroutine\sfirst/);
  await window.saveAll();
});

step("Fortran is served as plain text, fixed on saving, and offered colours", async () => {
  await window.openFile("plain.F90");
  await window.see('[id="status.editor.mode"]', "Plain Text");
  await window.see(".squiggly-error");
  await press("Space");
  await window.run("File: Save");
  await eventually(() => {
    assert.match(server.read("plain.F90"), /end subroutine first/);
  });
  await window.run("Notifications: Show Notifications");
  await window.find(`${notification} .monaco-button`, "Use CUDA Fortran").click();
  await window.see('[id="status.editor.mode"]', "CUDA Fortran");
  await window.run("Notifications: Clear All Notifications");
});

// Not earlier: the first .F90 file that is opened brings the offer of colours, which a reload would clear.
step("the status bar chooses a configuration of the build", async () => {
  server.write(
    "built/Makefile",
    "ifdef CUDA\nFFLAGS = -cuda -DGPU\nendif\nmain.o: main.F90\n\tnvfortran $(FFLAGS) -c $<\n",
  );
  server.write("built/main.F90", "implicit none\n#ifdef GPU\nreal, device :: x\n#else\nunknown = 1\n#endif\nend\n");
  const item = window.page.locator('[id="gpuls.gpuls.configuration"]');
  const squiggle = window.page.locator(`${window.editor("main.F90")} .squiggly-error`);
  await window.openFile("main.F90");
  await squiggle.waitFor();
  await item.filter({ hasText: "CUDA=1 +1" }).click();
  await window.choose("CUDA=1", "CUDA=1");
  await item.filter({ hasText: /CUDA=1\s*$/ }).waitFor();
  await squiggle.waitFor({ state: "detached" });
  await item.click();
  await window.choose("all", "Check all configurations");
  await squiggle.waitFor();
  await window.run("View: Close Editor");
  rmSync(path.join(server.project, "built"), { recursive: true });
});

step("the task puts the findings of closed files among the problems", async () => {
  // On a busy machine, VS Code can stop matching before it has read all of a task's output.
  await eventually(async () => {
    await window.run("Tasks: Run Build Task");
    await window.choose("gpuls", "gpuls: check");
    await window.see(".terminal-wrapper", /Checked\s5\sfiles/);
    await window.run("Problems: Focus on Problems View");
    await window.find(problem, "closed.f").waitFor({ timeout: 15_000 });
  });
  await window.see(problem, /end subroutine first.*mismatched-end.*Ln 2/);
});

step("once such a file is open, it has each finding once, and none after its fix", async () => {
  await window.openFile("closed.f");
  await window.see(".squiggly-error");
  await window.run("gpuls: Apply Safe Fixes");
  await seeText("closed.f", /end\ssubroutine\sfirst/);
  await window.seeNo(problem, "mismatched-end");
  await window.seeNo(`${window.editor("closed.f")} .squiggly-error`);
  await press("Control+Z");
  await window.see(problem, "mismatched-end");
  assert.equal(await window.page.locator(problem, { hasText: "mismatched-end" }).count(), 1);
  await window.saveAll();
  await window.run("View: Toggle Panel Visibility");
});

step(".gpuls.json is completed from its schema", async () => {
  await window.openFile(".gpuls.json");
  await window.goTo(1, 2);
  await eventually(async () => {
    await press("Escape");
    await press("Control+Space");
    await window.find(".suggest-widget .monaco-list-row", "allTargets").waitFor({ timeout: 10_000 });
  });
  await press("Escape");
});

async function seeNewServer(cause: (id: number) => unknown): Promise<void> {
  const [id] = server.processes("gpuls");
  assert.ok(id);
  await cause(id);
  await eventually(() => {
    // In one look, since the old server may end between two.
    const running = server.processes("gpuls");
    assert.ok(running.length > 0 && !running.includes(id));
  });
  await window.see(kernelRow, "attract");
}

step("the server comes back after a crash, and on command", async () => {
  await window.openFile("nbody.cuf");
  await seeNewServer((id) => process.kill(id, "SIGKILL"));
  await window.goTo(1, 1);
  await press("Enter");
  await window.see(kernelRow, "attractline 6");
  await seeNewServer(() => window.run("gpuls: Restart Server"));
});

step("the server comes back when an edit is sent to it as it dies", async () => {
  // Its output outlasts its input, so the edit fails before the end of the server is seen.
  const lingering = path.join(server.scratch, "lingering");
  writeFileSync(lingering, '#!/bin/sh\n"$SERVER" "$@"\nexec <&-\nsleep 3\n', { mode: 0o755 });
  await seeNewServer(() => {
    server.configure({
      "gpuls.server.path": lingering,
      "gpuls.server.environment": { SERVER: fromScript("GPULS_PROGRAM") },
    });
  });
  await window.goTo(1, 1);
  await press("Enter");
  await window.see(kernelRow, "attractline 7");
  await seeNewServer(async (id) => {
    process.kill(id, "SIGKILL");
    await press("Enter");
  });
  await window.see(kernelRow, "attractline 8");
});

step("a server that keeps crashing is given up, and a click starts it again", async () => {
  // The extension's own program, with a new count of crashes.
  await seeNewServer(() => {
    server.configure({});
  });
  for (let crashes = 0; crashes < 4; ++crashes) await seeNewServer((id) => process.kill(id, "SIGKILL"));
  for (const id of server.processes("gpuls")) process.kill(id, "SIGKILL");
  await window.see(notification, "crashed 5 times");
  await window.seeNo(kernelRow, "attract");
  await window.status.filter({ hasText: "gpuls stopped" }).click();
  await window.see(kernelRow, "attractline 8");
  await window.run("Notifications: Clear All Notifications");
});

step("a missing program is explained, and a mended setting starts the server", async () => {
  server.configure({ "gpuls.server.path": path.join(server.scratch, "absent") });
  await window.see(notification, "there is no such program");
  await seeStatus(/gpuls stopped/);
  server.configure({ "gpuls.server.path": fromScript("GPULS_PROGRAM") });
  await seeStatus(/sm_80/);
});

step("the log opens, and the doctor knows the folder and the editor's GPUs", async () => {
  server.configure({ "gpuls.server.path": fromScript("GPULS_PROGRAM"), "gpuls.targets": ["h100"] });
  await seeStatus(/sm_90/);
  await window.run("gpuls: Run Doctor");
  await window.see(".editor-instance .view-line", /CUDA\sFortran\skernels\son\ssm_90\s+yes/);
  await window.see(".editor-instance .view-line", /project\sfolder\s+\S+\/project/);
  await window.run("gpuls: Show Log");
  await window.see(".output-view .view-line", /Starting\s\S+gpuls/);
  server.configure({ "gpuls.server.path": fromScript("GPULS_PROGRAM") });
  await window.run("Problems: Focus on Problems View");
});

step(
  "beside a running clangd, a C++ error shows once, with gpuls's GPU finding and figures",
  async () => {
    const flags = "-xhip --cuda-host-only -nogpulib -nogpuinc -D__HIP_PLATFORM_AMD__ -D__AMDGCN_WAVEFRONT_SIZE=64";
    server.write("compile_flags.txt", flags.replaceAll(" ", "\n"));
    await window.run(`Start ${clangd.program}`);
    await window.openFile("gpu.cpp");
    await window.see(problem, /'undeclared'.*clang.*Ln 6/);
    await window.see(problem, "lane mask has 64 bits");
    await window.lens(/gfx90a: \d+ registers/).waitFor();
    assert.equal(await window.page.locator(problem, { hasText: /'undeclared'.*Ln 6/ }).count(), 1);
    await window.run("View: Close Editor");
  },
  clangd,
);

step(
  "beside a running fortls, both servers' findings show, and gpuls fixes and formats",
  async () => {
    server.write("both.f95", "subroutine both\ninteger :: i\ninteger :: i\ni=1\nend subroutine other\n");
    await window.run(`Start ${fortls.program}`);
    await window.openFile("both.f95");
    await window.see(problem, /"i" declared twice/);
    await window.see(problem, /end subroutine both.*mismatched-end/);
    await window.run("gpuls: Apply Safe Fixes");
    await seeText("both.f95", /end\ssubroutine\sboth/);
    await window.run("Format Document");
    await seeText("both.f95", /i\s=\s1/);
  },
  fortls,
);

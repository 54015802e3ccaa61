// Takes the manual's pictures, into the folder that the argument names.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { CodeServer } from "./code_server";
import { extensionFolder, readExtensionFile } from "./environment";
import { eventually, Workbench } from "./workbench";

async function takePictures(folder: string): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const server = new CodeServer(path.join(extensionFolder, "test/project"));
  server.configure({ "breadcrumbs.enabled": false, "editor.stickyScroll.enabled": false, "editor.fontSize": 13 });
  server.write("turn.cuf", readExtensionFile("test/turn.cuf"));
  const tutorial = readExtensionFile("../docs/tutorial/transpose.cuf");
  // As it is after the tutorial's first step.
  server.write(
    "transpose.cuf",
    tutorial.replace("integer :: n\n", "integer, value :: n\n").replace("  call transposed", "  a_d = a\n$&"),
  );
  const window = await Workbench.open(server, { width: 1500, height: 830 });
  const take = async (name: string) => {
    await window.page.mouse.move(700, (window.page.viewportSize()?.height ?? 0) - 5);
    await window.seeNo(".monaco-hover");
    const picture = await window.page.screenshot();
    // A palette of colours takes a third of the room.
    writeFileSync(path.join(folder, name), execFileSync("pngquant", ["--nofs", "--speed=1", "-"], { input: picture }));
  };
  await window.trustFolder();
  await window.openFile("nbody.cuf");
  await window.compareWith("MI250X");
  await window.lens("gfx90a").waitFor();
  await window.showKernelsView();
  await window.see(".sidebar .monaco-list-row", "sm_80");
  const sidebar = await window.find(".part.sidebar").boundingBox();
  const edge = sidebar ? sidebar.x + sidebar.width : 0;
  await window.page.mouse.move(edge, 500);
  await window.page.mouse.down();
  await window.page.mouse.move(edge + 40, 500);
  await window.page.mouse.up();
  await window.find(".sidebar .monaco-list-row", "sm_80").locator(".monaco-tl-twistie").click();
  await window.clickLens(/sm_80.*shared/, window.charts.locator("circle.kernel").nth(2));
  await take("vscode-occupancy.png");

  await window.useDarkTheme();
  await window.run("View: Toggle Primary Side Bar Visibility");
  await window.clickLens("Assembly", window.find(window.editor("gravity.sm_80.ptx")));
  await window.goTo(20, 1);
  await eventually(async () => {
    if (!(await window.litLines("gravity.sm_80.ptx")).join().includes("sqrt")) throw new Error("no line is lit");
  });
  await take("vscode-assembly.png");

  await window.run("View: Close All Editors");
  await window.openFile("turn.cuf");
  await window.goTo(15, 31);
  await window.run("gpuls: Show Memory Accesses");
  await window.charts.locator("#picture path.link.bad").first().waitFor({ state: "attached" });
  await take("vscode-memory.png");

  await window.run("View: Close All Editors");
  await window.useTheme("Light Modern", "vs");
  await window.page.setViewportSize({ width: 1250, height: 560 });
  await window.openFile("transpose.cuf");
  await window.goTo(16, 6);
  await window.lens("run on the CPU").waitFor();
  await window.run("gpuls: Show Memory Accesses");
  await window.charts.getByText("data-race").first().click();
  await take("tutorial-race.png");
  await window.find(".tab", "transpose.cuf").click();
  await window.goTo(17, 5);
  await window.page.keyboard.insertText("call syncthreads()\n");
  await window.charts.getByText("data-race").first().waitFor({ state: "detached" });
  await window.goTo(18, 30);
  await window.charts.locator("#picture path.link.bad").first().waitFor({ state: "attached" });
  await take("tutorial-banks.png");
  await window.close();
}

takePictures(process.argv[2] ?? ".").then(
  () => process.exit(0),
  (error: unknown) => {
    console.error(error);
    process.exit(1);
  },
);

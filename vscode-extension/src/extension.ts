import * as vscode from "vscode";
import { Listings } from "./assembly";
import { ConfigurationStatus } from "./configuration_status";
import { Doctor } from "./doctor";
import { isServed, offerColours } from "./documents";
import type { KernelParams } from "./figures";
import { KernelPanel } from "./kernel_panel";
import { KernelStore } from "./kernel_store";
import { createKernelsView, KernelRow } from "./kernels_view";
import { lightMatchingLines } from "./matching_lines";
import { Server } from "./server";
import { Status } from "./status";
import { followPicks } from "./suggestions";
import { pickTargets } from "./target_picker";
import { retireTaskFindings } from "./task_findings";
import { provideTasks } from "./tasks";
import { messageOf, withoutLinks } from "./text";

/** A lens passes its kernel, the view its row, and an editor's menu the file. */
type CommandArgument = KernelParams | KernelRow | vscode.Uri | undefined;

let running: Server | undefined;

function kernelOf(argument: CommandArgument): KernelParams | undefined {
  if (argument instanceof KernelRow) return argument.params;
  return argument instanceof vscode.Uri ? undefined : argument;
}

function command(name: string, run: (argument: CommandArgument) => unknown): vscode.Disposable {
  return vscode.commands.registerCommand(`gpuls.${name}`, async (argument: CommandArgument) => {
    try {
      await run(argument);
    } catch (error) {
      void vscode.window.showErrorMessage(withoutLinks(`gpuls: ${messageOf(error)}`));
    }
  });
}

export function activate(context: vscode.ExtensionContext): void {
  const server = (running = new Server(context.asAbsolutePath("server/bin/gpuls")));
  const store = new KernelStore(server);
  const status = new Status(server, store);
  const configuration = new ConfigurationStatus(server);
  const panel = new KernelPanel(server, store, vscode.Uri.joinPath(context.extensionUri, "dist"));
  const listings = new Listings(server, store);
  const doctor = new Doctor(server);

  // Any plain text wakes the extension, since it might be Fortran. The server waits for a file of its own.
  const welcome = (document: vscode.TextDocument) => {
    if (!isServed(document)) return;
    void server.start();
    void offerColours(document, context.globalState);
  };
  vscode.workspace.textDocuments.forEach(welcome);

  context.subscriptions.push(
    ...[server, store, status, configuration, panel, listings, doctor],
    vscode.workspace.onDidOpenTextDocument(welcome),
    createKernelsView(server, store),
    lightMatchingLines(listings),
    provideTasks(server),
    retireTaskFindings(server),
    followPicks(),
    command("pickTargets", () => pickTargets(server, status.file)),
    command("pickConfiguration", () => configuration.pick()),
    command("showKernel", async (argument) => {
      panel.show(await store.pick(kernelOf(argument)), "occupancy");
    }),
    command("showMemory", async (argument) => {
      panel.show(await store.pick(kernelOf(argument)), "memory");
    }),
    command("showAssembly", async (argument) => listings.show(await store.pick(kernelOf(argument)))),
    command("fixAll", applySafeFixes),
    command("switchSourceHeader", () => switchSourceHeader(server)),
    command("restart", () => server.restart()),
    command("showLog", () => {
      server.log.show();
    }),
    command("doctor", () => doctor.run(status.file)),
  );
}

async function switchSourceHeader(server: Server): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) return;
  const other = await server.counterpart(document.uri);
  if (other) await vscode.window.showTextDocument(vscode.Uri.parse(other));
  else void vscode.window.showInformationMessage("gpuls found no header or source file that goes with this one.");
}

/** Asks the providers directly: the editor's own command can come up empty while findings or settings change. */
async function applySafeFixes(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) return;
  const [action] = await vscode.commands.executeCommand<vscode.CodeAction[]>(
    "vscode.executeCodeActionProvider",
    document.uri,
    new vscode.Range(0, 0, 0, 0),
    "source.fixAll.gpuls",
  );
  if (action?.edit) await vscode.workspace.applyEdit(action.edit);
  else void vscode.window.showInformationMessage("gpuls has no safe fixes for this file.");
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

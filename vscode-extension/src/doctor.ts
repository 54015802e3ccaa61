import { execFile } from "node:child_process";
import * as vscode from "vscode";
import { doctorOptions } from "./check_options";
import type { Server } from "./server";
import { chosenSettings } from "./settings";

const address = vscode.Uri.parse("gpuls-doctor:/gpuls doctor");
const timeout = 60_000;

/** Shows what `gpuls --doctor` says, as a read-only document. */
export class Doctor implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  private report = "";
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(address.scheme, this);

  constructor(private readonly server: Server) {}

  dispose(): void {
    this.registration.dispose();
  }

  provideTextDocumentContent(): string {
    return this.report;
  }

  /** For the folder of `file`, with the editor's settings. Their paths are relative to the first workspace folder. */
  async run(file: vscode.Uri | undefined): Promise<void> {
    const { path, env } = this.server.program();
    const folder = file?.scheme === "file" ? vscode.Uri.joinPath(file, "..").fsPath : undefined;
    const options = { env, cwd: vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? folder, timeout };
    const args = ["--doctor", ...doctorOptions(chosenSettings()), folder ?? "."];
    const output = new Promise<string>((resolve) => {
      execFile(path, args, options, (error, stdout, stderr) => {
        resolve(stdout + stderr || (error?.message ?? ""));
      });
    });
    const progress = { location: vscode.ProgressLocation.Window, title: "Running the gpuls doctor" };
    this.report = await vscode.window.withProgress(progress, () => output);
    this.changed.fire(address);
    await vscode.window.showTextDocument(address);
  }
}

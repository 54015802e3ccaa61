import * as vscode from "vscode";
import { columnBeside, columnOf, fileNameOf } from "./documents";
import { type Position, titleOf } from "./figures";
import { choose, type Chosen, findAgain, kernelAtLine } from "./kernel_choice";
import { type KernelStore, paramsOf } from "./kernel_store";
import { itemAt, itemsOf, type Memory } from "./memory";
import type { PageName, PageRequest, PageSelection, PageState } from "./page_messages";
import type { Server } from "./server";
import { messageOf } from "./text";

/** It holds nothing of the user's: the page's script gets the figures as a message, and writes them as text. */
function pageHtml(webview: vscode.Webview, folder: vscode.Uri): string {
  const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const nonce = crypto.randomUUID();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<title>Kernel</title>
<link rel="stylesheet" href="${address("page.css")}">
</head>
<body><script nonce="${nonce}" src="${address("page.js")}"></script></body>
</html>`;
}

async function showSource(uri: string, { line, character }: Position): Promise<void> {
  const file = vscode.Uri.parse(uri);
  const selection = new vscode.Range(line, character, line, character);
  await vscode.window.showTextDocument(file, { selection, viewColumn: columnOf(file) });
}

/** The one panel of charts, which follows its kernel through edits. Its memory page follows the cursor too. */
export class KernelPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private shown: Chosen | undefined;
  private page: PageName = "occupancy";
  private memory: Memory | null | undefined;
  private staleness = "";
  /** The file has been edited since its figures came, so their places are those of another text. */
  private isEdited = false;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly store: KernelStore,
    private readonly pageFolder: vscode.Uri,
  ) {
    this.subscriptions = vscode.Disposable.from(
      store.onDidChange(this.follow),
      store.onDidRename(({ from, to }) => {
        if (this.shown?.choice.uri === from) this.shown.choice.uri = to;
      }),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        this.followCursor(textEditor);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        this.isEdited ||= contentChanges.length > 0 && document.uri.toString() === this.shown?.choice.uri;
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.panel?.dispose();
  }

  show(chosen: Chosen, page: PageName): void {
    this.page = page;
    if (this.panel) this.panel.reveal();
    else this.panel = this.createPanel(columnBeside(vscode.Uri.parse(chosen.choice.uri)));
    this.turnTo(chosen);
  }

  private createPanel(column: vscode.ViewColumn): vscode.WebviewPanel {
    const options = { enableScripts: true, enableForms: false, localResourceRoots: [this.pageFolder] };
    const panel = vscode.window.createWebviewPanel("gpuls.occupancy", "Kernel", column, options);
    panel.webview.html = pageHtml(panel.webview, this.pageFolder);
    panel.webview.onDidReceiveMessage(this.answer);
    panel.onDidDispose(() => (this.panel = this.shown = undefined));
    return panel;
  }

  private turnTo(chosen: Chosen): void {
    [this.shown, this.staleness, this.memory, this.isEdited] = [chosen, "", undefined, false];
    this.update();
  }

  private readonly follow = (uri: string): void => {
    if (uri !== this.shown?.choice.uri) return;
    this.isEdited = false;
    const now = findAgain(this.shown.choice, this.store.files.get(uri) ?? []);
    // Half-typed code does not compile, and charts that came and went with each keystroke could not be read.
    const hasCharts = this.shown.report.status === "compiled" && this.shown.choice.target === now?.choice.target;
    if (hasCharts && now.report.status !== "compiled") this.staleness = now.report.reason;
    else if (now) [this.shown, this.staleness] = [now, ""];
    else this.staleness = "the kernel is gone, or its file is closed";
    this.update();
  };

  /** Selects the item at the cursor, and tells whether there is one. */
  private selectAtCursor(editor: vscode.TextEditor | undefined): boolean {
    if (!editor || !this.memory) return false;
    const item = itemAt(itemsOf(this.memory), editor.document.uri.toString(), editor.selection.active);
    if (item >= 0) void this.panel?.webview.postMessage({ kind: "select", item } satisfies PageSelection);
    return item >= 0;
  }

  private followCursor(editor: vscode.TextEditor): void {
    if (this.page !== "memory" || !this.shown || this.isEdited) return;
    if (!this.staleness && this.selectAtCursor(editor)) return;
    const uri = editor.document.uri.toString();
    const kernel = kernelAtLine(this.store.files.get(uri) ?? [], editor.selection.active.line);
    // The instances of a template share a line, and the one that is shown stays.
    const isShown = uri === this.shown.choice.uri && kernel?.range.start.line === this.shown.kernel.range.start.line;
    const chosen = choose(uri, kernel, this.shown.choice.target);
    if (chosen && !isShown && chosen.report.status === "compiled") this.turnTo(chosen);
  }

  private update(): void {
    this.send();
    if (this.page === "memory" && this.shown && !this.staleness) void this.askForMemory(this.shown);
  }

  private async askForMemory(shown: Chosen): Promise<void> {
    const { choice, kernel } = shown;
    const memory = await this.server.memory(paramsOf(choice.uri, kernel, choice.target)).catch((error: unknown) => {
      this.server.log.warn(`No memory counts for ${kernel.name}: ${messageOf(error)}`);
      return null;
    });
    // After an edit, the answer may be about another kernel. New figures are then on their way.
    if (shown !== this.shown || this.isEdited || this.staleness) return;
    this.memory = memory;
    this.send();
    const editors = [vscode.window.activeTextEditor, ...vscode.window.visibleTextEditors];
    this.selectAtCursor(editors.find((editor) => editor?.document.uri.toString() === choice.uri));
  }

  private send(): void {
    if (!this.panel || !this.shown) return;
    const { page, staleness, memory } = this;
    const { kernel, choice } = this.shown;
    const fileName = fileNameOf(vscode.Uri.parse(choice.uri));
    const state: PageState = { kind: "state", page, kernel, target: choice.target, fileName, staleness, memory };
    this.panel.title = `${page === "memory" ? "Memory" : "Occupancy"}: ${titleOf(kernel)}`;
    void this.panel.webview.postMessage(state);
  }

  private readonly answer = async (request: PageRequest): Promise<void> => {
    if (!this.shown) return;
    const { kernel, choice } = this.shown;
    switch (request.kind) {
      case "target": {
        const report = kernel.targets.find(({ target }) => target === request.target);
        if (report) this.shown = { kernel, report, choice: { ...choice, target: report.target } };
        this.memory = undefined;
        this.update();
        break;
      }
      case "page":
        this.page = request.page;
        this.update();
        break;
      case "state":
        this.update();
        break;
      case "assembly":
        await vscode.commands.executeCommand("gpuls.showAssembly", paramsOf(choice.uri, kernel, choice.target));
        break;
      case "source":
        await showSource(choice.uri, kernel.range.start);
        break;
      case "reveal":
        await showSource(request.uri, request.position);
    }
  };
}

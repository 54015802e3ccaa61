import * as vscode from "vscode";
import { filesInTabs, isServed, loadedDocument } from "./documents";
import type { Kernel, KernelParams } from "./figures";
import { choose, type Chosen, kernelAtLine } from "./kernel_choice";
import { KernelIdentities, type KnownKernel } from "./kernel_identity";
import type { Server } from "./server";
import { messageOf } from "./text";

/** The latest figures of the files in the editor's tabs. */
export class KernelStore implements vscode.Disposable {
  /** By URI. Only files that have kernels are here. */
  readonly files = new Map<string, KnownKernel[]>();

  private readonly changed = new vscode.EventEmitter<string>();
  /** Gives the file's URI. Its assembly may be different even if its figures are not. */
  readonly onDidChange = this.changed.event;

  private readonly renamed = new vscode.EventEmitter<{ from: string; to: string }>();
  /** A file has another URI, and its kernels keep their ids. */
  readonly onDidRename = this.renamed.event;

  /** The files that the server is being asked about, and whether there has been news since. */
  private readonly asking = new Map<string, boolean>();
  /** By URI. */
  private readonly identities = new Map<string, KernelIdentities>();
  private inTabs = new Set<string>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    const followTabs = () => {
      this.update(false);
    };
    this.subscriptions = vscode.Disposable.from(
      server.onNews(() => {
        this.update(true);
      }),
      vscode.window.tabGroups.onDidChangeTabs(followTabs),
      vscode.window.onDidChangeVisibleTextEditors(followTabs),
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) =>
        this.identities.get(document.uri.toString())?.edit(contentChanges),
      ),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.identities.get(uri.toString())?.close()),
      vscode.workspace.onDidRenameFiles(({ files }) => {
        for (const { oldUri, newUri } of files) this.followRename(oldUri.toString(), newUri.toString());
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** The kernel of a lens or a tree item, or else the one at the cursor. */
  async pick(params?: KernelParams): Promise<Chosen> {
    const editor = vscode.window.activeTextEditor;
    const document = params
      ? await vscode.workspace.openTextDocument(vscode.Uri.parse(params.textDocument.uri))
      : editor?.document;
    if (!document || !isServed(document)) throw new Error("first put the cursor in a kernel");
    // A lens shows before the file's kernels have been run, and the answer comes after that.
    const progress = { location: vscode.ProgressLocation.Window, title: "Waiting for the file's kernels" };
    const kernels = await vscode.window.withProgress(progress, () => this.kernelsOf(document));
    const line = params?.position.line ?? editor?.selection.active.line ?? 0;
    const chosen = choose(document.uri.toString(), kernelAtLine(kernels, line, params?.name), params?.target);
    if (!chosen) throw new Error("no kernel of this file has been compiled");
    return chosen;
  }

  private update(isNews: boolean): void {
    const before = this.inTabs;
    this.inTabs = new Set(this.server.state === "running" ? filesInTabs() : []);
    for (const uri of [...this.files.keys()]) if (!this.inTabs.has(uri)) this.set(uri, []);
    for (const uri of this.inTabs) if (isNews || !before.has(uri)) void this.ask(uri);
  }

  /** Of a file, or of a folder. */
  private followRename(oldUri: string, newUri: string): void {
    for (const [from, identities] of [...this.identities]) {
      if (from !== oldUri && !from.startsWith(`${oldUri}/`)) continue;
      const to = newUri + from.slice(oldUri.length);
      this.identities.delete(from);
      this.identities.set(to, identities);
      this.renamed.fire({ from, to });
      if (this.inTabs.has(to)) void this.ask(to);
    }
  }

  /** An answer that an edit has overtaken has the places of another text, so the question is put again. */
  private async kernelsOf(document: vscode.TextDocument): Promise<KnownKernel[]> {
    const version = document.version;
    const kernels = await this.server.kernels(document.uri);
    if (document.version !== version) return this.kernelsOf(document);
    const key = document.uri.toString();
    const identities = this.identities.get(key) ?? new KernelIdentities();
    this.identities.set(key, identities);
    return identities.identify(kernels, document.getText());
  }

  /** The server answers once the file is compiled, so one request at a time is enough. */
  private async ask(key: string): Promise<void> {
    const isAsking = this.asking.has(key);
    this.asking.set(key, true);
    if (isAsking) return;
    while (this.asking.get(key) && this.inTabs.has(key)) {
      this.asking.set(key, false);
      try {
        const document = loadedDocument(key) ?? (await vscode.workspace.openTextDocument(vscode.Uri.parse(key)));
        const kernels = isServed(document) ? await this.kernelsOf(document) : [];
        if (this.inTabs.has(key)) this.set(key, kernels);
      } catch (error) {
        this.server.log.warn(`No figures for ${key}: ${messageOf(error)}`);
      }
    }
    this.asking.delete(key);
  }

  private set(uri: string, kernels: KnownKernel[]): void {
    if (kernels.length > 0) this.files.set(uri, kernels);
    else if (!this.files.delete(uri)) return;
    this.changed.fire(uri);
  }
}

export function paramsOf(uri: string, kernel: Kernel, target: string): KernelParams {
  return { textDocument: { uri }, position: kernel.range.start, name: kernel.name, target };
}

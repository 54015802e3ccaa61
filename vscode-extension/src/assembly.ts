import * as vscode from "vscode";
import { columnBeside, columnOf } from "./documents";
import { type Assembly, excuseOf, titleOf } from "./figures";
import { type Chosen, findAgain, type KernelChoice } from "./kernel_choice";
import { type KernelStore, paramsOf } from "./kernel_store";
import type { Server } from "./server";
import { messageOf } from "./text";

export const assemblyScheme = "gpuls-assembly";

/** A run of a listing's lines, and the source line that gave them. */
export interface Origin {
  lines: vscode.Range;
  uri: string;
  line: number;
}

interface Listing {
  choice: KernelChoice;
  assembly: Assembly;
  heading: string;
  origins: Origin[];
  isCurrent: boolean;
}

function addressOf({ uri, id, target }: KernelChoice, { name, language }: Assembly): vscode.Uri {
  const fileName = `${name.replace(/[/\\]/g, "_")}.${target}.${language === "ptx" ? "ptx" : "s"}`;
  return vscode.Uri.from({ scheme: assemblyScheme, path: `/${fileName}`, query: `${id}:${uri}` });
}

function originsOf({ lineMap }: Assembly): Origin[] {
  const headingLines = 1;
  return lineMap.map(({ firstLine, lineCount, uri, sourceLine }) => ({
    lines: new vscode.Range(headingLines + firstLine, 0, headingLines + firstLine + lineCount - 1, 0),
    // The server and VS Code escape different characters.
    uri: vscode.Uri.parse(uri).toString(),
    line: sourceLine,
  }));
}

function tabsOf(address: string): vscode.Tab[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .filter(({ input }) => input instanceof vscode.TabInputText && input.uri.toString() === address);
}

/** Kernels' PTX and AMD assembly as read-only documents, which follow their kernels through edits. */
export class Listings implements vscode.TextDocumentContentProvider, vscode.DefinitionProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  /** By the document's URI. */
  private readonly listings = new Map<string, Listing>();
  private following = Promise.resolve();
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly store: KernelStore,
  ) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(assemblyScheme, this),
      vscode.languages.registerDefinitionProvider({ scheme: assemblyScheme }, this),
      store.onDidChange((uri) => {
        this.followEach((_, { choice }) => choice.uri === uri);
      }),
      store.onDidRename(({ from, to }) => {
        for (const { choice } of this.listings.values()) if (choice.uri === from) choice.uri = to;
      }),
      // A hidden tab cannot be exchanged for one of another name.
      vscode.window.onDidChangeVisibleTextEditors((editors) => {
        const shown = editors.map(({ document }) => document.uri.toString());
        this.followEach((address, { isCurrent }) => !isCurrent && shown.includes(address));
      }),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Leaves the focus in the source, with the cursor in the kernel, so that some lines are lit from the start. */
  async show(chosen: Chosen): Promise<void> {
    const source = vscode.Uri.parse(chosen.choice.uri);
    const address = await this.load(chosen);
    await this.open(address, columnBeside(source));
    const editor = await vscode.window.showTextDocument(source, { viewColumn: columnOf(source) });
    const lines = this.originsIn(address).flatMap(({ uri, line }) => (uri === chosen.choice.uri ? [line] : []));
    if (lines.includes(editor.selection.active.line)) return;
    const start = chosen.kernel.range.start.line;
    const line = lines.sort((a, b) => a - b).find((mapped) => mapped > start) ?? start;
    editor.selection = new vscode.Selection(line, 0, line, 0);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }

  /** Empty for any other document, and for a listing that is out of date. */
  originsIn(address: vscode.Uri): Origin[] {
    return this.listings.get(address.toString())?.origins ?? [];
  }

  provideTextDocumentContent(address: vscode.Uri): string {
    const listing = this.listings.get(address.toString());
    if (!listing) return "This listing is from an earlier session. Open it again from the kernel's lens.";
    return `${listing.assembly.language === "ptx" ? "//" : ";"} ${listing.heading.replace(/\s+/g, " ")}\n${listing.assembly.text}`;
  }

  provideDefinition(document: vscode.TextDocument, { line }: vscode.Position): vscode.Location[] {
    return this.originsIn(document.uri)
      .filter(({ lines }) => lines.start.line <= line && line <= lines.end.line)
      .map((origin) => new vscode.Location(vscode.Uri.parse(origin.uri), new vscode.Position(origin.line, 0)));
  }

  private async load({ choice, kernel, report }: Chosen): Promise<vscode.Uri> {
    if (report.status !== "compiled") throw new Error(`${kernel.name} on ${report.target}: ${excuseOf(report)}`);
    const assembly = await this.server.assembly(paramsOf(choice.uri, kernel, choice.target));
    if (assembly?.range.start.line !== kernel.range.start.line) throw new Error(`${kernel.name} has moved or is gone`);
    const address = addressOf(choice, assembly);
    const heading = `${titleOf(kernel)} on ${choice.target}`;
    this.listings.set(address.toString(), { choice, assembly, heading, origins: originsOf(assembly), isCurrent: true });
    this.changed.fire(address);
    return address;
  }

  private async open(address: vscode.Uri, viewColumn: vscode.ViewColumn): Promise<void> {
    const language = `gpuls-${address.path.endsWith(".ptx") ? "ptx" : "amdgpu"}`;
    const document = await vscode.languages.setTextDocumentLanguage(
      await vscode.workspace.openTextDocument(address),
      language,
    );
    await vscode.window.showTextDocument(document, { preview: false, preserveFocus: true, viewColumn });
  }

  /** One round at a time, since a round may open and close tabs. */
  private followEach(isDue: (address: string, listing: Listing) => boolean): void {
    this.following = this.following.then(() => this.followNow(isDue));
  }

  private async followNow(isDue: (address: string, listing: Listing) => boolean): Promise<void> {
    for (const [address, listing] of [...this.listings]) {
      if (!isDue(address, listing) || tabsOf(address).length === 0) continue;
      try {
        await this.follow(address, listing.choice);
      } catch (error) {
        // The old text stays, so that the reader keeps their place while the source is half typed.
        const heading = `Out of date. ${messageOf(error)}`;
        this.listings.set(address, { ...listing, heading, origins: [], isCurrent: false });
        this.changed.fire(vscode.Uri.parse(address));
      }
    }
  }

  private async follow(address: string, choice: KernelChoice): Promise<void> {
    const now = findAgain(choice, this.store.files.get(choice.uri) ?? []);
    if (!now) throw new Error("The kernel is gone, or its file is closed.");
    const newAddress = await this.load(now);
    if (newAddress.toString() === address) return;
    // The kernel has another name, target or file, and a tab cannot be renamed.
    const shown = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === address);
    if (!shown?.viewColumn) throw new Error("The kernel has another name, target or file now.");
    await this.open(newAddress, shown.viewColumn);
    await vscode.window.tabGroups.close(tabsOf(address), true);
  }
}

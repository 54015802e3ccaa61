import * as vscode from "vscode";
import { setContext } from "./context_keys";
import { isServed } from "./documents";
import type { Targets } from "./figures";
import type { KernelStore } from "./kernel_store";
import type { Server } from "./server";
import { needsGuard } from "./suggestions";
import { messageOf, withoutIcons } from "./text";

/** The status-bar item, and the context keys that decide which of our menus and views appear. */
export class Status implements vscode.Disposable {
  /** The file that the item is about. It stays while a chart or a listing has the focus. */
  file: vscode.Uri | undefined;

  private targets: Targets | undefined;
  private readonly item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Left);
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly server: Server,
    private readonly store: KernelStore,
  ) {
    this.item.name = "gpuls";
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onActivity(this.draw),
      store.onDidChange(this.draw),
      server.onNews(this.update),
      vscode.window.onDidChangeActiveTextEditor(this.update),
      vscode.window.onDidChangeVisibleTextEditors(this.update),
      // A change of language opens the file anew.
      vscode.workspace.onDidOpenTextDocument(this.update),
    );
    void this.update();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private readonly update = async (): Promise<void> => {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    const isVisible = (uri?: vscode.Uri) => visibleTextEditors.some(({ document }) => document.uri === uri);
    if (activeTextEditor && isServed(activeTextEditor.document)) this.file = activeTextEditor.document.uri;
    else if (!isVisible(this.file)) this.file = undefined;
    const file = this.file;
    try {
      const targets = file && this.server.state === "running" ? await this.server.targets(file) : undefined;
      if (file === this.file) this.targets = targets;
    } catch (error) {
      this.server.log.warn(`No targets: ${messageOf(error)}`);
    }
    this.draw();
  };

  private readonly draw = (): void => {
    const active = vscode.window.activeTextEditor?.document.uri;
    const isOurs = Boolean(this.targets?.language);
    setContext("gpuls.servesEditor", isOurs && active === this.file);
    setContext("gpuls.guardsSuggestions", isOurs && active === this.file && needsGuard());
    setContext("gpuls.editorHasKernels", this.store.files.has(active?.toString() ?? ""));
    if (isOurs) setContext("gpuls.wasUsed", true);

    if (this.file && this.server.state === "stopped")
      this.show("$(error) gpuls stopped", "Click to start it again. Its log may say why it stopped.", "gpuls.restart");
    else if (this.file && this.server.state === "starting")
      this.show("$(loading~spin) gpuls", "Starting", "gpuls.showLog");
    else if (this.targets && isOurs) this.showTargets(this.targets);
    else this.item.hide();
  };

  private showTargets({ known, inForce }: Targets): void {
    const work = [...this.server.work.values()];
    const products = known
      .filter(({ name }) => inForce.includes(name))
      .map((target) => `${target.name}: ${target.products.join(", ")}`);
    const label = withoutIcons([inForce.join(", "), ...work.slice(0, 1).map(({ title }) => title)].join(" · "));
    const tooltip = [
      ...products,
      ...work.map(({ title, message }) => (message ? `${title}: ${message}` : title)),
      ...(vscode.workspace.isTrusted ? [] : ["Kernels are compiled only in a folder that you trust."]),
      "Click to choose GPUs.",
    ];
    this.show(`${work.length > 0 ? "$(loading~spin)" : "$(chip)"} ${label}`, tooltip.join("\n"), "gpuls.pickTargets");
  }

  private show(text: string, tooltip: string, command: string): void {
    const isStopped = this.server.state === "stopped";
    this.item.text = text;
    this.item.tooltip = tooltip;
    this.item.command = command;
    this.item.backgroundColor = isStopped ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    this.item.show();
  }
}

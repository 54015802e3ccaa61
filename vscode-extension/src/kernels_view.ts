import * as vscode from "vscode";
import { columnOf, fileNameOf } from "./documents";
import * as words from "./figures";
import type { Figures, Kernel, KernelParams, Report } from "./figures";
import { type KernelStore, paramsOf } from "./kernel_store";
import type { Server } from "./server";

/** A row of the view, which the commands in its menu get as their argument. */
export class KernelRow extends vscode.TreeItem {
  children: KernelRow[] = [];
  params?: KernelParams;
}

const lowOccupancy = 0.25;

const icon = (name: string, colour: string) => new vscode.ThemeIcon(name, new vscode.ThemeColor(colour));

function iconOf(report: Report): vscode.ThemeIcon {
  if (report.status === "failed") return icon("error", "problemsErrorIcon.foreground");
  if (report.status !== "compiled") return icon("circle-slash", "disabledForeground");
  if (report.spillBytes > 0 || report.occupancy <= lowOccupancy)
    return icon("warning", "problemsWarningIcon.foreground");
  return new vscode.ThemeIcon("chip");
}

/** A narrow view cuts off the end, so spills come early if there are any. */
function summaryOf(figures: Figures): string {
  const uses = [`${figures.registers} reg`, words.bytes(words.allSharedBytes(figures))];
  const parts =
    figures.spillBytes > 0 ? [`${words.bytes(figures.spillBytes)} spilled`, ...uses] : [...uses, "no spills"];
  return [words.percent(figures.occupancy), ...parts, words.verdictOf(figures)].join(" · ");
}

function detailsOf(figures: Figures): [name: string, value: string][] {
  const occupancy = [`${words.percent(figures.occupancy)} at ${words.blockOf(figures)}`, words.limitOf(figures)];
  return [
    ["Occupancy", occupancy.filter(Boolean).join(", ")],
    ["Registers", `${figures.registers} per thread`],
    ["Shared", `${words.bytes(words.allSharedBytes(figures))} per block`],
    ["Spills", `${words.bytes(figures.spillBytes)} per thread`],
    ["Verified", words.verdictWithReason(figures)],
  ];
}

function rowAtSource(label: string, uri: string, kernel: Kernel, target: string): KernelRow {
  const { start, end } = kernel.range;
  const file = vscode.Uri.parse(uri);
  const selection = new vscode.Range(start.line, start.character, end.line, end.character);
  const row = new KernelRow(label);
  row.params = paramsOf(uri, kernel, target);
  row.command = {
    title: "Go to Source",
    command: "vscode.open",
    arguments: [file, { selection, viewColumn: columnOf(file) }],
  };
  return row;
}

function targetRow(uri: string, kernel: Kernel, report: Report): KernelRow {
  const row = rowAtSource(report.target, uri, kernel, report.target);
  row.contextValue = "target";
  row.iconPath = iconOf(report);
  if (report.status !== "compiled") {
    row.description = row.tooltip = words.excuseOf(report);
    return row;
  }
  const details = detailsOf(report);
  const lines = details.map((detail) => detail.join(": "));
  row.description = summaryOf(report);
  row.tooltip = [...lines, ...(report.advice ? [`Next step: ${report.advice}`] : [])].join("\n");
  row.accessibilityInformation = { label: [`${words.titleOf(kernel)} on ${report.target}`, ...lines].join(". ") };
  row.collapsibleState = vscode.TreeItemCollapsibleState.Collapsed;
  row.children = details.map(([name, description]) => Object.assign(new KernelRow(name), { description }));
  return row;
}

function kernelRow(uri: string, kernel: Kernel): KernelRow {
  const row = rowAtSource(kernel.name, uri, kernel, "");
  row.contextValue = "kernel";
  row.iconPath = new vscode.ThemeIcon(kernel.kind === "loop" ? "sync" : "symbol-function");
  row.description = `${kernel.kind === "loop" ? "loop, " : ""}line ${kernel.range.start.line + 1}`;
  row.collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
  row.children = kernel.targets.map((report) => targetRow(uri, kernel, report));
  return row;
}

function fileRow(uri: string, kernels: Kernel[]): KernelRow {
  const row = new KernelRow(fileNameOf(vscode.Uri.parse(uri)), vscode.TreeItemCollapsibleState.Expanded);
  row.id = uri;
  row.resourceUri = vscode.Uri.parse(uri);
  row.iconPath = vscode.ThemeIcon.File;
  row.children = kernels.map((kernel) => kernelRow(uri, kernel));
  return row;
}

/** Files, their kernels, and each kernel's figures on each target. */
export function createKernelsView(server: Server, store: KernelStore): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  const files = () => [...store.files].sort(([a], [b]) => a.localeCompare(b));
  const view = vscode.window.createTreeView<KernelRow>("gpuls.kernels", {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      getChildren: (row) => row?.children ?? files().map(([uri, kernels]) => fileRow(uri, kernels)),
    },
  });
  let shown = "";
  const refresh = () => {
    // A message hides the words for an empty view, which would be wrong while the first figures are on their way.
    view.message = store.files.size === 0 && server.work.size > 0 ? "Compiling kernels…" : undefined;
    // Most edits change no figure, and a refresh would close the row's tooltip and flash the progress bar.
    const now = JSON.stringify(files());
    if (now !== shown) changed.fire();
    shown = now;
  };
  return vscode.Disposable.from(view, store.onDidChange(refresh), server.onActivity(refresh));
}

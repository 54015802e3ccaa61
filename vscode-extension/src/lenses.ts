import * as vscode from "vscode";
import type { KernelParams } from "./figures";
import { withoutIcons } from "./text";

/**
 * Gives the server's lenses their commands, and puts a lens for the assembly ahead of each kernel's figures.
 *
 * VS Code forgets a lens's arguments when it refreshes the lenses, so a click that is still on its way is lost. Each
 * lens therefore has a command of its own, with no arguments, which outlasts a refresh.
 */
export class Lenses implements vscode.Disposable {
  /** By the id of the lens's command. */
  private readonly kernels = new Map<string, KernelParams>();
  private readonly registrations: vscode.Disposable[] = [];

  dispose(): void {
    vscode.Disposable.from(...this.registrations).dispose();
  }

  adapt(lenses: vscode.CodeLens[]): vscode.CodeLens[] {
    const adapted: vscode.CodeLens[] = [];
    const ids = new Set<string>();
    const add = (range: vscode.Range, command: vscode.Command, kernel: KernelParams) => {
      const stem = `${command.command} ${kernel.textDocument.uri} ${kernel.name} ${kernel.target}`;
      // The loops of a procedure share its name.
      let id = stem;
      for (let count = 2; ids.has(id); ++count) id = `${stem} ${count}`;
      ids.add(id);
      this.bind(id, command.command, kernel);
      adapted.push(new vscode.CodeLens(range, { ...command, command: id }));
    };
    for (const { range, command } of lenses) {
      const kernel = command?.arguments?.[0] as KernelParams | undefined;
      if (!command || !kernel) continue;
      // With no target, it takes the first that the kernel was compiled for.
      if (adapted.at(-1)?.range.start.line !== range.start.line)
        add(range, { title: "Assembly", command: "gpuls.showAssembly" }, { ...kernel, target: "" });
      const tooltip = command.tooltip ?? "Show the occupancy charts";
      add(range, { title: withoutIcons(command.title), command: command.command, tooltip }, kernel);
    }
    return adapted;
  }

  private bind(id: string, command: string, kernel: KernelParams): void {
    if (!this.kernels.has(id))
      this.registrations.push(
        vscode.commands.registerCommand(id, () => vscode.commands.executeCommand(command, this.kernels.get(id))),
      );
    this.kernels.set(id, kernel);
  }
}

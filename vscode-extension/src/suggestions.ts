// Enter, and Tab in a placeholder, must take only a suggestion that the user has picked. For Fortran and HIP,
// package.json sets `editor.suggest.selectionMode` to that end. That would change all plain text and all C++, so in
// those languages key bindings do the same, for our files alone.
import * as vscode from "vscode";
import { setContext } from "./context_keys";
import { yieldsToClangd } from "./settings";

/** Whether the active editor, if its file is ours, depends on those key bindings. */
export function needsGuard(): boolean {
  const language = vscode.window.activeTextEditor?.document.languageId ?? "";
  return language === "plaintext" || (["cpp", "cuda-cpp"].includes(language) && !yieldsToClangd());
}

/**
 * A pick with the arrow keys holds until the cursor moves. The key bindings set the key themselves too, since Enter
 * may come before this process has heard of the pick.
 */
export function followPicks(): vscode.Disposable {
  // The first time that VS Code runs a command, it waits for this process, and Enter could overtake the arrow key.
  void vscode.commands.executeCommand("runCommands", { commands: ["selectNextSuggestion", "selectPrevSuggestion"] });
  return vscode.Disposable.from(
    vscode.commands.registerCommand("gpuls.notePick", () => {
      setContext("gpuls.hasPicked", true);
    }),
    vscode.window.onDidChangeTextEditorSelection(() => {
      setContext("gpuls.hasPicked", false);
    }),
  );
}

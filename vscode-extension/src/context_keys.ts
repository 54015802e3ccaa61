import * as vscode from "vscode";

const values = new Map<string, boolean>();

/** Sets a key that the `when` clauses of package.json read. */
export function setContext(key: string, value: boolean): void {
  if (values.get(key) !== value) void vscode.commands.executeCommand("setContext", key, value);
  values.set(key, value);
}

// Stands in for another's extension: on its one command, it starts the language server that its manifest names.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import type { Neighbour } from "./code_server";

export function activate(context: vscode.ExtensionContext): void {
  const { program, languages } = (context.extension.packageJSON as { neighbour: Neighbour }).neighbour;
  const documentSelector = languages.map((language) => ({ language, scheme: "file" }));
  const client = new LanguageClient(program, { command: program }, { documentSelector });
  context.subscriptions.push(
    client,
    vscode.commands.registerCommand(`${program}.start`, () => client.start()),
  );
}

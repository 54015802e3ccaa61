import * as vscode from "vscode";
import { filesInTabs, loadedDocument } from "./documents";
import type { Server } from "./server";

/**
 * Takes back a task's findings in a file once the server's replace them, or an edit outdates them.
 * VS Code itself never does so for an open file, not even when the task runs again.
 */
export function retireTaskFindings(server: Server): vscode.Disposable {
  // A collection that is named as the problem matcher's owner has the same markers.
  const findings = vscode.languages.createDiagnosticCollection("gpuls-check");
  const retire = (uri: vscode.Uri) => {
    findings.delete(uri);
  };
  const retireInTabs = () => {
    for (const uri of filesInTabs()) if (loadedDocument(uri)) retire(vscode.Uri.parse(uri));
  };
  const isOurs = ({ execution }: vscode.TaskStartEvent) => execution.task.problemMatchers.includes("$gpuls");
  retireInTabs();
  return vscode.Disposable.from(
    findings,
    server.onPublish(retire),
    vscode.window.tabGroups.onDidChangeTabs(retireInTabs),
    vscode.window.onDidChangeVisibleTextEditors(retireInTabs),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0 && document.uri.scheme === "file") retire(document.uri);
    }),
    vscode.tasks.onDidStartTask((event) => {
      if (isOurs(event)) for (const { uri } of vscode.workspace.textDocuments) retire(uri);
    }),
    vscode.tasks.onDidEndTask((event) => {
      if (isOurs(event)) server.filesWithFindings().forEach(retire);
    }),
  );
}

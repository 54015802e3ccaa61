import path from "node:path";
import * as vscode from "vscode";

const freeForm = ["f90", "f95", "f03", "f08", "f18"];
const fixedForm = ["f", "for", "f77", "fpp", "ftn"];
const inEitherCase = [...freeForm, ...fixedForm].flatMap((extension) => [extension, extension.toUpperCase()]);
const mayHaveKernels = ["cuf", "hip", "cpp", "cc", "cxx", "cu", ...freeForm, ...fixedForm];

/**
 * What the server is shown. Fortran goes by its name too, since it is plain text unless another extension claims it.
 * Only the server can tell whether C++ is HIP; it says nothing about a file that is not.
 */
export const selector = [
  ...["cuda-fortran", "hip", "FortranFreeForm", "FortranFixedForm", "fortran"].flatMap((language) => [
    { language, scheme: "file" },
    { language, scheme: "untitled" },
  ]),
  ...["cpp", "cuda-cpp"].map((language) => ({ language, scheme: "file" })),
  { pattern: `**/*.{${inEitherCase.join(",")}}`, scheme: "file" },
];

export const isServed = (document: vscode.TextDocument): boolean => vscode.languages.match(selector, document) > 0;

export const fileNameOf = (uri: vscode.Uri): string => path.posix.basename(uri.path);

const extensionOf = (uri: vscode.Uri) => path.posix.extname(uri.path).slice(1).toLowerCase();

export const loadedDocument = (uri: string): vscode.TextDocument | undefined =>
  vscode.workspace.textDocuments.find((document) => document.uri.toString() === uri);

/** VS Code loads a restored tab only when it is shown, and until then its name must tell. */
function mayBeServed(uri: vscode.Uri): boolean {
  const document = loadedDocument(uri.toString());
  return document ? isServed(document) : uri.scheme === "file" && mayHaveKernels.includes(extensionOf(uri));
}

/** The URIs of our files in the editor's tabs, without those that VS Code has loaded for a rename or a peek. */
export function filesInTabs(): string[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .flatMap(({ input }) =>
      input instanceof vscode.TabInputText && mayBeServed(input.uri) ? [input.uri.toString()] : [],
    );
}

/** Where the file is shown already; else the first column, so that it does not cover a chart or a listing. */
export function columnOf(uri: vscode.Uri): vscode.ViewColumn {
  const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri.toString());
  return editor?.viewColumn ?? vscode.ViewColumn.One;
}

/** Not `ViewColumn.Beside`, which goes by the column that has the focus. */
export function columnBeside(uri: vscode.Uri): vscode.ViewColumn {
  // eslint-disable-next-line @typescript-eslint/no-unsafe-enum-assignment -- a column is its own number
  return columnOf(uri).valueOf() + 1;
}

/** Asks, once, whether free-form Fortran that no extension colours should get our grammar. */
export async function offerColours(document: vscode.TextDocument, memory: vscode.Memento): Promise<void> {
  const extension = extensionOf(document.uri);
  if (document.languageId !== "plaintext" || !freeForm.includes(extension) || memory.get("offeredColours")) return;
  await memory.update("offeredColours", true);
  const accepted = await vscode.window.showInformationMessage(
    `gpuls checks .${extension} files, but no extension colours them. Open them as CUDA Fortran?`,
    "Use CUDA Fortran",
  );
  if (!accepted) return;
  const files = vscode.workspace.getConfiguration("files");
  const associations = { ...files.inspect<object>("associations")?.globalValue, [`*.${extension}`]: "cuda-fortran" };
  await files.update("associations", associations, vscode.ConfigurationTarget.Global);
}

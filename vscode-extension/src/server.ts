import * as vscode from "vscode";
import * as lsp from "vscode-languageclient/node";
import { RestartingClient } from "./client";
import { isServed, selector } from "./documents";
import type { Assembly, Kernel, KernelParams, Targets } from "./figures";
import { Lenses } from "./lenses";
import type { Memory } from "./memory";
import { findProgram, type Program } from "./program";
import { serverSettings } from "./settings";
import { messageOf, withoutLinks } from "./text";

export type ServerState = "idle" | "starting" | "running" | "stopped";

export interface Configurations {
  configurations: { name: string; options: string }[];
  current: string | null;
  isChosen: boolean;
}

/** The gpuls process: its start, its settings, its work in progress and its own requests. */
export class Server implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("gpuls", { log: true });
  state: ServerState = "idle";
  /** What the server is busy with, by token. */
  readonly work = new Map<lsp.ProgressToken, lsp.WorkDoneProgressBegin>();

  private readonly activity = new vscode.EventEmitter<void>();
  private readonly news = new vscode.EventEmitter<void>();
  private readonly published = new vscode.EventEmitter<vscode.Uri>();
  /** `state` or `work` has changed. */
  readonly onActivity = this.activity.event;
  /** Answers about kernels, targets and configurations may be different now. */
  readonly onNews = this.news.event;
  /** The server has sent findings unasked, as for a file that an open one includes. */
  readonly onPublish = this.published.event;

  private client: lsp.LanguageClient | undefined;
  private restarting = Promise.resolve();
  private readonly lenses = new Lenses();
  private readonly settingsFiles = vscode.workspace.createFileSystemWatcher("**/{.gpuls.json,compile_commands.json}");
  private readonly subscriptions = vscode.Disposable.from(
    this.log,
    this.lenses,
    this.settingsFiles,
    this.settingsFiles.onDidCreate((uri) => this.sendFileEvent(uri, lsp.FileChangeType.Created)),
    this.settingsFiles.onDidChange((uri) => this.sendFileEvent(uri, lsp.FileChangeType.Changed)),
    this.settingsFiles.onDidDelete((uri) => this.sendFileEvent(uri, lsp.FileChangeType.Deleted)),
    vscode.workspace.onDidGrantWorkspaceTrust(() => this.sendSettings()),
    vscode.extensions.onDidChange(() => this.sendSettings()),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("gpuls.server") && this.state !== "idle") await this.restart();
      else if (change.affectsConfiguration("gpuls")) await this.sendSettings();
    }),
  );

  constructor(private readonly bundledProgram: string) {}

  dispose(): void {
    this.subscriptions.dispose();
  }

  /** Throws if there is none. */
  program(): Program {
    const settings = vscode.workspace.getConfiguration("gpuls.server");
    const environment = { ...process.env, ...settings.get<Record<string, string>>("environment") };
    return findProgram(settings.get("path", ""), this.bundledProgram, environment);
  }

  /** Resolves once the server runs or has failed to. */
  start(): Promise<void> {
    return this.state === "idle" ? this.restart() : this.restarting;
  }

  restart(): Promise<void> {
    this.setState("starting");
    this.restarting = this.restarting.then(() => this.stop()).then(() => this.launch());
    return this.restarting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // The library kills a server that does not answer.
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(messageOf(error));
    });
  }

  kernels(uri: vscode.Uri): Promise<Kernel[]> {
    return this.request("gpuls/kernels", { textDocument: { uri: uri.toString() } });
  }

  assembly(params: KernelParams): Promise<Assembly | null> {
    return this.request("gpuls/assembly", params);
  }

  memory(params: KernelParams): Promise<Memory | null> {
    return this.request("gpuls/memory", params);
  }

  targets(uri: vscode.Uri | undefined): Promise<Targets> {
    return this.request("gpuls/targets", uri ? { textDocument: { uri: uri.toString() } } : {});
  }

  /** The URI of a header's source file, or of a source file's header. */
  counterpart(uri: vscode.Uri): Promise<string | null> {
    return this.request("textDocument/switchSourceHeader", { uri: uri.toString() });
  }

  configurations(uri: vscode.Uri): Promise<Configurations> {
    return this.request("gpuls/configurations", { textDocument: { uri: uri.toString() } });
  }

  /** Those of `onPublish` that still have findings. */
  filesWithFindings(): vscode.Uri[] {
    const files: vscode.Uri[] = [];
    this.client?.diagnostics?.forEach((uri, findings) => findings.length > 0 && files.push(uri));
    return files;
  }

  private async request<Result>(method: string, params: object): Promise<Result> {
    await this.start();
    if (!this.client?.isRunning()) throw new Error("the server is not running");
    return this.client.sendRequest(method, params);
  }

  private setState(state: ServerState): void {
    this.state = state;
    this.work.clear();
    this.activity.fire();
    this.news.fire();
  }

  private sendSettings(): Promise<void> {
    return this.sendChange(lsp.DidChangeConfigurationNotification.method, { settings: { gpuls: serverSettings() } });
  }

  /** The server watches these files too, but only this way do we know when to ask it about targets again. */
  private sendFileEvent(uri: vscode.Uri, type: lsp.FileChangeType): Promise<void> {
    return this.sendChange(lsp.DidChangeWatchedFilesNotification.method, { changes: [{ uri: uri.toString(), type }] });
  }

  private async sendChange(method: string, params: object): Promise<void> {
    await this.restarting;
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(method, params);
    this.news.fire();
  }

  private async launch(): Promise<void> {
    try {
      this.client = this.createClient(this.program());
      await this.client.start();
    } catch (error) {
      this.log.error(messageOf(error));
      this.setState("stopped");
      // A client has told the user itself.
      if (!this.client) void this.explainAbsence(messageOf(error));
    }
  }

  private async explainAbsence(sentence: string): Promise<void> {
    if (await vscode.window.showErrorMessage(withoutLinks(sentence), "Open Setting"))
      await vscode.commands.executeCommand("workbench.action.openSettings", "gpuls.server.path");
  }

  private createClient(program: Program): lsp.LanguageClient {
    this.log.info(`Starting ${program.path}`);
    const client = new RestartingClient(
      "gpuls",
      { command: program.path, args: ["--stdio"], options: { env: program.env } },
      {
        documentSelector: selector,
        outputChannel: this.log,
        revealOutputChannelOn: lsp.RevealOutputChannelOn.Never,
        initializationOptions: () => ({ gpuls: serverSettings() }),
        middleware: this.middleware(),
      },
    );
    client.registerFeature(this.kernelFeature(client));
    client.onNotification(lsp.ShowMessageNotification.type, showMessage);
    client.onDidChangeState(({ newState }) => {
      // `kernelFeature` reports a running server, once the open files have been sent to it.
      if (client === this.client && newState !== lsp.State.Running)
        this.setState(newState === lsp.State.Starting ? "starting" : "stopped");
    });
    return client;
  }

  private middleware(): lsp.Middleware {
    return {
      workspace: {
        configuration: ({ items }) => items.map(() => serverSettings() as lsp.LSPObject),
      },
      // Our status-bar item shows the work, so the library hears only of its end.
      handleWorkDoneProgress: (token, progress, next) => {
        if (progress.kind === "begin") this.work.set(token, progress);
        if (progress.kind === "end") {
          this.work.delete(token);
          next(token, progress);
        }
        this.activity.fire();
      },
      handleDiagnostics: (uri, findings, next) => {
        next(uri, findings);
        if (findings.length > 0) this.published.fire(uri);
      },
      provideCodeLenses: async (document, token, next) => this.lenses.adapt((await next(document, token)) ?? []),
    };
  }

  /** It is registered last, so it is initialised after the library's own features. */
  private kernelFeature(client: lsp.LanguageClient): lsp.StaticFeature {
    return {
      fillClientCapabilities: (capabilities) => {
        capabilities.experimental = { commands: { commands: ["gpuls.showKernel"] } };
      },
      initialize: () => {
        // The server asks for new lenses whenever it has new figures, which our other views need as well.
        client.onRequest(lsp.CodeLensRefreshRequest.type, () => {
          const document = vscode.workspace.textDocuments.find(isServed);
          if (document)
            client.getFeature(lsp.CodeLensRequest.method).getProvider(document)?.onDidChangeCodeLensEmitter.fire();
          this.news.fire();
        });
        setImmediate(() => {
          if (client === this.client && client.isRunning()) this.setState("running");
        });
      },
      getState: () => ({ kind: "static" }),
      clear: () => undefined,
    };
  }
}

function showMessage({ type, message }: lsp.ShowMessageParams): void {
  const text = withoutLinks(message);
  if (type === lsp.MessageType.Error) void vscode.window.showErrorMessage(text);
  else if (type === lsp.MessageType.Warning) void vscode.window.showWarningMessage(text);
  else void vscode.window.showInformationMessage(text);
}

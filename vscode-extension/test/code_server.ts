import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { createInterface } from "node:readline";
import { fromScript, readExtensionFile } from "./environment";

const quietWindow = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.editor.enablePreview": false,
  "workbench.reduceMotion": "on",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "update.mode": "none",
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "remote.autoForwardPorts": false,
  "git.enabled": false,
  "files.autoSave": "off",
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "terminal.integrated.gpuAcceleration": "off",
  "security.workspace.trust.startupPrompt": "never",
  "security.workspace.trust.banner": "never",
};

/** Empty for a process that has ended. */
function readProcessFile(id: number, name: string): string {
  try {
    return fs.readFileSync(`/proc/${id}/${name}`, "utf8");
  } catch {
    return "";
  }
}

/** The language server that another's extension runs. */
export interface Neighbour {
  program: string;
  languages: string[];
}

/** VS Code's server half, on loopback, with a project, settings and extensions in a scratch folder. */
export class CodeServer {
  readonly scratch = fs.realpathSync(fs.mkdtempSync(path.join(tmpdir(), "gpuls-vscode-")));
  readonly project = path.join(this.scratch, "project");
  readonly password = randomUUID();

  /** Every process that we start inherits this variable, so that we find it even once its parent is gone. */
  private readonly mark = { GPULS_TEST_SCRATCH: this.scratch };

  constructor(project: string) {
    fs.cpSync(project, this.project, { recursive: true });
    this.write("../data/User/settings.json", JSON.stringify(quietWindow));
    this.configure({});
    process.once("exit", () => {
      this.stop();
    });
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(signal, () => process.exit(1));
  }

  /** Replaces the user's settings for this machine, which VS Code watches. */
  configure(settings: Record<string, unknown>): void {
    this.write("../data/Machine/settings.json", JSON.stringify(settings));
  }

  write(name: string, text: string): void {
    const file = path.join(this.project, name);
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
  }

  read(name: string): string {
    return fs.readFileSync(path.join(this.project, name), "utf8");
  }

  /** An extension that stands in for another's. It starts the `neighbour` on the command "Start PROGRAM". */
  addStandIn(publisher: string, name: string, contributes: object, neighbour?: Neighbour): void {
    const folder = `../extensions/${publisher}.${name}-0.0.0`;
    const manifest = { publisher, name, version: "0.0.0", engines: { vscode: "^1.91.0" }, contributes };
    const code = neighbour && {
      neighbour,
      main: "main.js",
      activationEvents: [],
      capabilities: { untrustedWorkspaces: { supported: true } },
      contributes: {
        ...contributes,
        commands: [{ command: `${neighbour.program}.start`, title: `Start ${neighbour.program}` }],
      },
    };
    this.write(`${folder}/package.json`, JSON.stringify({ ...manifest, ...code }));
    if (code) this.write(`${folder}/main.js`, readExtensionFile("out/neighbour.js"));
  }

  /** Installs the package and gives the server's address. */
  async start(): Promise<string> {
    const prefix = fromScript("GPULS_CODE_SERVER");
    // conda-forge's launcher would take any `node` on PATH, and splits its arguments.
    const node = path.join(prefix, "bin/node");
    const common = [
      path.join(prefix, "share/code-server/out/node/entry.js"),
      ...[
        "--user-data-dir",
        path.join(this.scratch, "data"),
        "--extensions-dir",
        path.join(this.scratch, "extensions"),
      ],
      ...["--disable-telemetry", "--disable-update-check"],
    ];
    const tools = Object.entries(process.env).filter(([name]) =>
      /^(PATH|LD_LIBRARY_PATH|(CUDA|ROCM|HIP)_\w+)$/.test(name),
    );
    const env = { ...Object.fromEntries(tools), ...this.mark, HOME: this.scratch, EXTENSIONS_GALLERY: "{}" };
    execFileSync(node, [...common, "--install-extension", fromScript("GPULS_VSIX")], { env });
    const server = spawn(node, [...common, "--bind-addr", "127.0.0.1:0", "--disable-proxy"], {
      env: { ...env, PASSWORD: this.password },
      stdio: ["ignore", "pipe", "ignore"],
    });
    return new Promise((resolve, reject) => {
      createInterface(server.stdout).on("line", (line) => {
        const address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
        if (address) resolve(address);
      });
      server.once("exit", (status) => {
        reject(new Error(`code-server ended with ${String(status)}`));
      });
    });
  }

  /** The ids of the processes that we started, directly or not; with `name`, of those so called. */
  processes(name?: string): number[] {
    const mark = `GPULS_TEST_SCRATCH=${this.scratch}`;
    return fs
      .readdirSync("/proc")
      .map(Number)
      .filter((id) => id > 0 && readProcessFile(id, "environ").split("\0").includes(mark))
      .filter((id) => name === undefined || readProcessFile(id, "comm").trim() === name);
  }

  stop(): void {
    for (let left = this.processes(); left.length > 0; left = this.processes())
      for (const id of left)
        try {
          process.kill(id, "SIGKILL");
        } catch {
          // It ended by itself in the meantime.
        }
    fs.rmSync(this.scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

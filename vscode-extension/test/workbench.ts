import { setTimeout } from "node:timers/promises";
import { type Browser, chromium, type FrameLocator, type Locator, type Page, type ViewportSize } from "playwright-core";
import type { CodeServer } from "./code_server";
import { fromScript } from "./environment";

/** For a machine that is busy with other tests. It is spent only on a failure. */
const patience = Number(process.env.GPULS_TEST_PATIENCE ?? 180) * 1000;

/** Tries again until `attempt` throws no more. */
export async function eventually<Result>(attempt: () => Result | Promise<Result>): Promise<Result> {
  const deadline = Date.now() + patience;
  for (;;)
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(200);
    }
}

/** VS Code's window in Chromium, used as a person uses it. */
export class Workbench {
  private constructor(readonly page: Page) {}

  static async open(server: CodeServer, viewport = { width: 1400, height: 860 }): Promise<Workbench> {
    const address = await server.start();
    const browser = await chromium.launch({
      executablePath: fromScript("GPULS_CHROMIUM"),
      chromiumSandbox: process.getuid?.() !== 0,
      args: ["--disable-gpu", "--disable-lcd-text", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
    });
    try {
      return await Workbench.openIn(browser, address, server, viewport);
    } catch (error) {
      await browser.close();
      throw error;
    }
  }

  private static async openIn(browser: Browser, address: string, server: CodeServer, viewport: ViewportSize | null) {
    const page = await browser.newPage({ viewport });
    page.setDefaultTimeout(patience);
    await page.request.post(`${address}/login`, { form: { password: server.password }, maxRedirects: 0 });
    await page.goto(`${address}/?folder=${encodeURIComponent(server.project)}`);
    await page.locator(".explorer-folders-view .monaco-list-row").first().waitFor();
    return new Workbench(page);
  }

  /** A second window on the folder, which closes with this one. */
  openAnother(server: CodeServer): Promise<Workbench> {
    const browser = this.page.context().browser();
    if (!browser) throw new Error("the window is closed");
    return Workbench.openIn(browser, new URL(this.page.url()).origin, server, this.page.viewportSize());
  }

  async reload(): Promise<void> {
    await Promise.all([this.page.waitForEvent("load"), this.run("Developer: Reload Window")]);
  }

  async close(): Promise<void> {
    await this.page.context().browser()?.close();
  }

  /** The first visible match. */
  find(selector: string, text?: string | RegExp): Locator {
    return this.page.locator(selector, { hasText: text }).filter({ visible: true }).first();
  }

  async see(selector: string, text?: string | RegExp): Promise<void> {
    await this.find(selector, text).waitFor();
  }

  async seeNo(selector: string, text?: string | RegExp): Promise<void> {
    await this.find(selector, text).waitFor({ state: "detached" });
  }

  get status(): Locator {
    return this.page.locator('[id="gpuls.gpuls.status"]');
  }

  get charts(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  /** The selector of the editor that shows a file of this name. */
  editor(name: string): string {
    return `.editor-instance .monaco-editor[data-uri*="/${name.replace(/[^\w.]/g, (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`)}"]`;
  }

  lens(text: string | RegExp): Locator {
    return this.find(".codelens-decoration a", text);
  }

  /** One click must give the `result`. */
  async clickLens(text: string | RegExp, result: Locator): Promise<void> {
    await this.lens(text).click();
    await result.waitFor();
  }

  /** Types into the open list of choices, and takes the row with that text. */
  async choose(typed: string, row: string | RegExp): Promise<void> {
    await this.find(".quick-input-box input").fill(typed);
    await this.find(".quick-input-list .monaco-list-row", row).click();
  }

  /** Opens the list anew until it has the row: commands and files can become known late, and a new focus closes it. */
  private async chooseInPalette(typed: string, row: string | RegExp): Promise<void> {
    let wait = 1500;
    await eventually(async () => {
      const timeout = 15_000;
      if (await this.find(".quick-input-box input").isVisible()) await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("F1");
      await this.find(".quick-input-box input").fill(typed, { timeout });
      const label = this.page.locator(".quick-input-list .label-name").getByText(row, { exact: true });
      // Only this wait starts short: a click that timed out may have run the command all the same.
      await label.first().waitFor({ timeout: (wait *= 2) });
      await label.first().click({ timeout });
    });
  }

  async run(command: string): Promise<void> {
    await this.chooseInPalette(`>${command}`, command);
  }

  /** `row` is for a name that VS Code's own list does not show as it is. */
  async openFile(name: string, row: string | RegExp = name): Promise<void> {
    await this.chooseInPalette(name, row);
    await this.see(`${this.editor(name)}.focused`);
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.chooseInPalette(`:${line}:${column}`, new RegExp(`line ${line}\\b`));
    await this.seeCursorAt(line);
    await this.see(".editor-instance .monaco-editor.focused");
  }

  async seeCursorAt(line: number, column?: number): Promise<void> {
    await this.see('[id="status.editor.selection"]', new RegExp(`Ln ${line}, Col ${column ?? "\\d+"}\\b`));
  }

  async saveAll(): Promise<void> {
    await this.run("File: Save All Files");
    await this.seeNo(".tab.dirty");
  }

  async trustFolder(): Promise<void> {
    await this.run("Workspaces: Manage Workspace Trust");
    await this.find(".workspace-trust-editor .monaco-button", /^Trust/).click();
    await this.see(".workspace-trust-editor", "You trust this folder");
    await this.run("View: Close All Editors");
  }

  async useDarkTheme(): Promise<void> {
    await this.run("Preferences: Toggle between Light/Dark Themes");
    await this.see(".monaco-workbench.vs-dark");
  }

  /** `kind` is the class that VS Code gives its window under that theme. */
  async useTheme(name: string, kind: string): Promise<void> {
    await this.run("Preferences: Color Theme");
    await this.choose(name, name);
    await this.see(`.monaco-workbench.${kind}`);
  }

  async showKernelsView(): Promise<void> {
    await this.run("View: Show GPU Kernels");
  }

  async compareWith(product: string): Promise<void> {
    await this.status.click();
    await this.choose("several", "Compare several GPUs");
    await this.see(".quick-input-list .monaco-checkbox");
    await this.choose(product, product);
    await this.page.keyboard.press("Enter");
  }

  /** The lines in view that are lit as belonging together, without their indentation. */
  litLines(name: string): Promise<string[]> {
    return this.find(this.editor(name)).evaluate((editor) => {
      const lit = [...editor.querySelectorAll(".view-overlays [class*=TextEditorDecorationType]")];
      const tops = lit.map((mark) => mark.parentElement?.style.top);
      return [...editor.querySelectorAll<HTMLElement>(".view-lines > .view-line")]
        .filter((line) => tops.includes(line.style.top))
        .map((line) => line.textContent.replace(/\s+/g, " ").trim());
    });
  }
}

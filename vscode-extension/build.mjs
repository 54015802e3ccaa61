// Bundles the extension and its page into dist/, and the tests into out/.
import { build } from "esbuild";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const node = { bundle: true, platform: "node", target: "node20" };
await Promise.all([
  build({
    ...node,
    entryPoints: ["src/extension.ts"],
    outdir: "dist",
    external: ["vscode"],
    minify: true,
  }),
  build({ bundle: true, entryPoints: ["webview/page.ts"], outdir: "dist", target: "es2023", minify: true }),
  build({ ...node, entryPoints: ["test/*.test.ts", "test/screenshots.ts"], outdir: "out", packages: "external" }),
  build({ ...node, entryPoints: ["test/neighbour.ts"], outdir: "out", external: ["vscode"] }),
]);

// The lock file names them all, even those that another package has inlined in its own build.
const { packages } = JSON.parse(readFileSync("package-lock.json", "utf8"));
const notices = Object.keys(packages)
  .filter((folder) => folder && !packages[folder].dev)
  .map((folder) => {
    const { name, version } = JSON.parse(readFileSync(`${folder}/package.json`, "utf8"));
    const licence = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    if (!licence) throw new Error(`${name} has no licence file`);
    return `${name} ${version}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
  });
writeFileSync("dist/NOTICES.txt", ["extension.js holds these packages.\n", ...notices].join(`\n${"-".repeat(79)}\n`));

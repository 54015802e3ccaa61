import * as vscode from "vscode";
import type { Target, Targets } from "./figures";
import type { Server } from "./server";
import { chosenSettings, saveSetting } from "./settings";
import { settingsFor } from "./target_choice";

type Item = vscode.QuickPickItem & { target?: Target };

const vendorNames = { nvidia: "NVIDIA", amd: "AMD" };
const several: Item = { label: "$(checklist) Compare several GPUs…" };
const reset: Item = {
  label: "$(discard) Use the project's targets",
  description: ".gpuls.json, the build or the defaults",
};

function byVendor({ known }: Targets, itemsOf: (target: Target) => Item[]): Item[] {
  return Object.entries(vendorNames).flatMap(([vendor, label]) => [
    { label, kind: vscode.QuickPickItemKind.Separator },
    ...known.filter((target) => target.vendor === vendor).flatMap(itemsOf),
  ]);
}

function pickOne(now: Targets): Thenable<Item | undefined> {
  const products = byVendor(now, (target) =>
    target.products.map((label) => ({
      label,
      description: now.inForce.includes(target.name) ? `${target.name}, in use` : target.name,
      target,
    })),
  );
  return vscode.window.showQuickPick([several, ...(chosenSettings().targets ? [reset] : []), ...products], {
    title: "Compile kernels for",
    placeHolder: "A GPU, such as H100 or MI250X",
    matchOnDescription: true,
  });
}

async function pickSeveral(now: Targets): Promise<Item[]> {
  const items = byVendor(now, (target) => [
    {
      label: target.products.join(", ") || target.name,
      description: target.name,
      picked: now.inForce.includes(target.name),
      target,
    },
  ]);
  const options = { title: "Compile kernels for", canPickMany: true, matchOnDescription: true } as const;
  return (await vscode.window.showQuickPick(items, options)) ?? [];
}

async function save(settings: { targets?: string[]; allTargets?: boolean }): Promise<void> {
  for (const key of ["allTargets", "targets"] as const) await saveSetting(key, settings[key]);
}

/** `file` is the one that the user is looking at. */
export async function pickTargets(server: Server, file: vscode.Uri | undefined): Promise<void> {
  const now = await server.targets(file);
  const first = await pickOne(now);
  if (first === reset) return save({});
  const picked = (first === several ? await pickSeveral(now) : [first]).flatMap((item) => item?.target ?? []);
  if (picked.length > 0) await save(settingsFor(picked, now));
}

import type { Report } from "./figures";
import type { KnownKernel } from "./kernel_identity";

/** A kernel on a target, named so that it can be found again after an edit. */
export interface KernelChoice {
  uri: string;
  id: number;
  target: string;
}

export interface Chosen {
  choice: KernelChoice;
  kernel: KnownKernel;
  report: Report;
}

/** Unless the kernel has `target`, takes the first target that it was compiled for. */
export function choose(uri: string, kernel: KnownKernel | undefined, target = ""): Chosen | undefined {
  const reports = kernel?.targets ?? [];
  const report =
    reports.find((entry) => entry.target === target) ??
    reports.find(({ status }) => status === "compiled") ??
    reports[0];
  return kernel && report && { choice: { uri, id: kernel.id, target: report.target }, kernel, report };
}

export function findAgain(choice: KernelChoice, kernels: KnownKernel[]): Chosen | undefined {
  const kernel = kernels.find(({ id }) => id === choice.id);
  return choose(choice.uri, kernel, choice.target);
}

/** The last kernel that begins on or above the line, or else the first. */
export function kernelAtLine(kernels: KnownKernel[], line: number, name?: string): KnownKernel | undefined {
  const candidates = kernels.filter((kernel) => name === undefined || kernel.name === name);
  return candidates.findLast(({ range }) => range.start.line <= line) ?? candidates[0];
}

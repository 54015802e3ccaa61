import { createHash } from "node:crypto";
import type { Kernel, Position } from "./figures";

/** `id` stays the same through edits and renames. Names will not do: the loops of a procedure all have its name. */
export interface KnownKernel extends Kernel {
  id: number;
}

export interface TextChange {
  range: { start: Position; end: Position };
  text: string;
}

/** A kernel as it was last seen. */
interface Sighting {
  kernel: KnownKernel;
  textHash: string;
  hadNamesakes: boolean;
  /** The names of all kernels of its line, such as the instances of a template. */
  neighbours: string[];
  /** Where it starts now; undefined once that text is deleted. */
  place: Position | undefined;
}

const isAfter = (a: Position, b: Position) => a.line > b.line || (a.line === b.line && a.character > b.character);

function moved(place: Position, { range: { start, end }, text }: TextChange): Position | undefined {
  if (isAfter(start, place)) return place;
  const lines = text.split(/\r\n|\r|\n/);
  // An edit within the line, such as a rename, leaves the kernel there.
  if (isAfter(end, place)) return start.line === end.line && lines.length === 1 ? start : undefined;
  const line = place.line - end.line + start.line + lines.length - 1;
  if (place.line > end.line) return { line, character: place.character };
  const endOfText = (lines.length === 1 ? start.character : 0) + (lines.at(-1)?.length ?? 0);
  return { line, character: endOfText + place.character - end.character };
}

const onLine = (kernels: Kernel[], line: number | undefined) =>
  kernels.filter(({ range }) => range.start.line === line);
const named = (kernels: Kernel[], name: string) => kernels.filter((kernel) => kernel.name === name);

/** The ways to find a kernel again, surest first. */
const clues: ((seen: Sighting, kernels: Kernel[]) => Kernel[])[] = [
  ({ kernel, place }, kernels) => named(onLine(kernels, place?.line), kernel.name),
  ({ kernel, place, hadNamesakes }, kernels) => {
    const namesakes = named(kernels, kernel.name);
    return hadNamesakes || namesakes.length > 1 || (kernel.kind === "loop" && place) ? [] : namesakes;
  },
  // It has been renamed.
  ({ kernel, place, neighbours }, kernels) => {
    const there = onLine(kernels, place?.line);
    return there.filter((_, index) => there.length === neighbours.length && neighbours[index] === kernel.name);
  },
];

/** Tells which of a file's kernels are those that it had before, by following their places through the edits. */
export class KernelIdentities {
  /** The latest first. A kernel that is gone stays here, since it may only be half typed. */
  private sightings: Sighting[] = [];

  edit(changes: readonly TextChange[]): void {
    for (const change of changes) for (const seen of this.sightings) seen.place &&= moved(seen.place, change);
  }

  /** The edits to a closed file are not heard of. */
  close(): void {
    for (const seen of this.sightings) seen.place = undefined;
  }

  /** `kernels` are those of `text`, which all edits so far have led to. */
  identify(kernels: Kernel[], text: string): KnownKernel[] {
    const textHash = createHash("sha256").update(text).digest("base64");
    // An undo, or opening the file again, brings back a text in which the place is known.
    for (const seen of this.sightings) if (seen.textHash === textHash) seen.place = seen.kernel.range.start;
    let nextId = this.sightings.length;
    const ids = new Map<Kernel, number>();
    const unseen = new Set(this.sightings);
    for (const clue of clues)
      for (const seen of unseen) {
        const found = clue(seen, kernels).find((kernel) => !ids.has(kernel) && kernel.kind === seen.kernel.kind);
        if (!found) continue;
        ids.set(found, seen.kernel.id);
        unseen.delete(seen);
      }
    const known = kernels.map((kernel) => ({ ...kernel, id: ids.get(kernel) ?? nextId++ }));
    const sightings = known.map((kernel) => ({
      kernel,
      textHash,
      hadNamesakes: named(kernels, kernel.name).length > 1,
      neighbours: onLine(kernels, kernel.range.start.line).map(({ name }) => name),
      place: kernel.range.start,
    }));
    this.sightings = [...sightings, ...unseen];
    return known;
  }
}

"""What the scripts that put faults into real projects share."""

import shutil
from dataclasses import dataclass
from pathlib import Path

# A file, a line and a rule.
Finding = tuple[Path, int, str]


@dataclass
class Edit:
    part: slice
    new: str

    def start(self) -> int:
        return int(self.part.start)

    def applied_to(self, text: str) -> str:
        """Lines keep their numbers."""
        return text[:self.part.start] + self.new + "&\n" * text[self.part].count("\n") + text[self.part.stop:]


def copy_of(source: Path, folder: Path) -> Path:
    def left_out(parent: str, names: list[str]) -> list[str]:
        return [name for name in names if name == ".git" or Path(parent, name).lstat().st_size > 1 << 20]

    copy = folder / source.name
    shutil.copytree(source, copy, symlinks=True, ignore=left_out)
    return copy

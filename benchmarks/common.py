"""What the benchmarks share."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DATA = Path(os.environ.get("NEWWORDS_DATA", ROOT.parent / "shared" / "data"))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*names: str, text_columns: int = 1) -> None:
    """Start a Markdown table whose later columns are figures."""
    print()
    row(*names)
    row(*["---"] * text_columns, *["--:"] * (len(names) - text_columns))

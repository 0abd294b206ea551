"""referee kit"""

from __future__ import annotations

from argparse import Namespace
from pathlib import Path

from referee.cli.console import SUCCESS, tell
from referee.files.disk import write_bytes
from referee.kit.pdf import PAPERS, kit_pdf
from referee.language import system_language


def kit(args: Namespace) -> int:
    """`--out` is one PDF file, or a folder for one of each paper size."""
    out = args.out or Path()
    targets = {paper: out / f"referee-kit-{paper}.pdf" for paper in PAPERS if args.paper in (None, paper)}
    for paper, path in ({args.paper or "a4": out} if out.suffix.lower() == ".pdf" else targets).items():
        write_bytes(path, kit_pdf(paper, args.lang or system_language()))
        tell(str(path))
    return SUCCESS

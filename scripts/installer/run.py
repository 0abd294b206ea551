"""Runs a module of this folder's referee: python -P run.py MODULE WORDS...

The referee is not installed into .venv, since Python would find it there through a .pth file. Python skips such a file
once iCloud has marked it as hidden, and 3.11 misreads one on Windows if the path has an umlaut.
"""

import runpy
import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__", alter_sys=True)

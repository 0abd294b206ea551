import platform
import subprocess
import sys

import pytest

THREADS_AT_WORK = """
import ctypes, threading
together = threading.Barrier(4)
threads = [threading.Thread(target=lambda: (bytearray(50_000), together.wait())) for _ in range(4)]
[thread.start() for thread in threads], [thread.join() for thread in threads]
ctypes.CDLL(None).malloc_stats()
"""


def heaps_after(program):
    done = subprocess.run([sys.executable, "-c", program + THREADS_AT_WORK], capture_output=True, text=True, check=True)
    return done.stderr.count("Arena")


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc gives each thread a heap")
def test_the_command_keeps_one_heap_and_an_import_changes_nothing(monkeypatch):
    monkeypatch.delenv("MALLOC_ARENA_MAX", raising=False)
    assert (
        heaps_after("from referee.cli import main; main(['solve', 'house:red:cw thief:red', 'red,hand,red,cap'])") == 1
    )
    assert heaps_after("import referee.cli") > 1

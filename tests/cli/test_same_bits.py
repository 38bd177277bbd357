"""The promised hashes hold for every instruction set, thread count and block size."""
import subprocess
import sys
from pathlib import Path

import pytest

from project import OROGRAPH, ROOT

CPU_FLAGS = {"baseline": set(), "avx2": {"avx2"}, "avx512": {"avx512f", "avx512vl", "avx512bw", "avx512dq"}}


@pytest.mark.parametrize("isa, flags", [("baseline", "-j 1"), ("baseline", "-j 4 --block 19"),
                                        ("avx2", "-j 3 --block 40 --memory 256M"), ("avx512", "-j 2 --block 53")])
def test_examples_and_gallery_give_the_same_bits(isa, flags):
    if not CPU_FLAGS[isa] <= set(Path("/proc/cpuinfo").read_text().split()):
        pytest.skip(f"this processor has no {isa}")
    result = subprocess.run([sys.executable, ROOT / "tests/same_bits.py", f"--flags=--isa {isa} {flags}", OROGRAPH], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr

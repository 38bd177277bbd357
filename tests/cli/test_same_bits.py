"""The promised hashes hold for every instruction set of this processor, thread count and block size."""
import json
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from project import OROGRAPH, ROOT

CPU_FLAGS = {"baseline": set(), "avx2": {"avx2"}, "avx512": {"avx512f", "avx512vl", "avx512bw", "avx512dq"}}
INSTRUCTION_SETS = [isa for isa, flags in CPU_FLAGS.items() if flags <= set(Path("/proc/cpuinfo").read_text().split())]


def assert_hashes_hold(flags, only=""):
    result = subprocess.run([sys.executable, ROOT / "tests/same_bits.py", f"--flags={flags}", f"--only={only}", OROGRAPH],
                            capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize("only", ["^(?!graphs/)", "^graphs/"], ids=["examples", "gallery"])
def test_graphs_give_the_promised_bits(only):
    assert_hashes_hold("-j 4 --block 19", only)


@pytest.mark.plain
@pytest.mark.parametrize("flags", ["-j 1", *(f"--isa {isa} -j 3 --block 40 --memory 256M" for isa in INSTRUCTION_SETS)])
def test_other_ways_to_compute_them_agree(flags):
    assert_hashes_hold(flags)


@pytest.mark.plain
def test_each_node_and_each_child_that_computes_is_in_a_hashed_graph():
    nodes = json.loads(subprocess.check_output([OROGRAPH, "nodes", "--json"]))
    graphs = [ElementTree.fromstring(node["example"]) for node in nodes]
    graphs += [ElementTree.parse(path).getroot() for folder in ("graphs", "tests/hashed") for path in (ROOT / folder).glob("*.xml")]
    wanted = {node["name"] for node in nodes}
    wanted |= {f'{node["name"]}/{row["name"]}' for node in nodes for row in node["attributes"] if row["role"] == "elements"}
    assert {path for path in wanted if all(graph.find(path) is None for graph in graphs)} == {"read/part", "read-paths/class"}

#!/usr/bin/env python3
"""Builds a variant of a graph for each row of a table: variants.py GRAPH TABLE FOLDER

The table has a name, a seed, and a column for each parameter. Rows that differ only after the erosion share it.
"""
import csv
import sys
from pathlib import Path

import orograph


def build_variants(graph_file: str, table: str, folder: str) -> None:
    graph = orograph.load(graph_file)
    with open(table, newline="", encoding="utf-8-sig") as rows:
        for row in csv.DictReader(rows):
            name = row.pop("name")
            graph.set_seed(int(row.pop("seed")))
            for parameter, value in row.items():
                graph.set(parameter, value)
            graph.write(Path(folder, name))
            island = graph.read("island")
            print(f"{name}: {(island > 0).mean():.0%} land, up to {island.max():.0f} m")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        build_variants(*sys.argv[1:])
    except orograph.Error as error:
        sys.exit(str(error))

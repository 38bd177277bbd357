#!/usr/bin/python3
"""Copies into an installation the shared libraries that it needs, and their licenses.

    bundle.py windows TREE CONDA_PREFIX FOLDER...    the DLLs go into bin/
    bundle.py linux TREE CONDA_PREFIX                the libraries go into lib/orograph/runtime/lib/

It fails on a library that it cannot find, unless every such system has it.
"""
import json
import os
import re
import shutil
import struct
import subprocess
import sys
from pathlib import Path
from typing import Callable

PART_OF_WINDOWS = re.compile(r"api-ms-win-.*|(advapi32|bcrypt|kernel32|msvcrt|ole32|psapi|shell32|ucrtbase|user32|ws2_32|wsock32)\.dll")
PART_OF_GLIBC = re.compile(r"(ld-linux.*|lib(c|dl|m|pthread|resolv|rt|util))\.so\.\d")
RUNTIME = "lib/orograph/runtime/lib"
# conda-forge builds this driver apart. plugins/gdal/bundle.c has GDAL look for it beside RUNTIME.
NETCDF_DRIVER = "gdalplugins/gdal_netCDF.so"
# Windows has one DLL of a name in a process, and Python brings these. A new name is as long as the old.
ALSO_IN_PYTHON = {"sqlite3.dll": "orosql3.dll"}


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def imports_of_dll(file: Path) -> list[str]:
    names = re.findall(r"DLL Name: (.*)", output_of("x86_64-w64-mingw32-objdump", "-p", file))
    return [name.lower() for name in names if not PART_OF_WINDOWS.fullmatch(name.lower())]


def imports_of_elf(file: Path) -> list[str]:
    return [name for name in output_of("patchelf", "--print-needed", file).split() if not PART_OF_GLIBC.fullmatch(name)]


def needed_by(files: list[Path], imports_of: Callable[[Path], list[str]], at_hand: dict[str, Path]) -> dict[str, Path]:
    """By the names that they are asked for, with all that they need in turn."""
    needed: dict[str, Path] = {}
    waiting = list(files)
    while waiting:
        file = waiting.pop()
        for name in set(imports_of(file)) - needed.keys():
            if name not in at_hand:
                sys.exit(f"bundle.py: {file} needs {name}, which is nowhere")
            needed[name] = at_hand[name].resolve()
            waiting.append(needed[name])
    return needed


def copy_licenses(files: list[Path], prefix: Path, tree: Path) -> None:
    """Of the conda packages that hold the files. tools/packaging/common.sh keeps them in the prefix."""
    for record in sorted(prefix.glob("conda-meta/*.json")):
        package = json.loads(record.read_text())
        if set(files) & {prefix / name for name in package["files"]}:
            folder = tree / "share/doc/orograph/licenses" / package["name"]
            shutil.copytree(prefix / "licenses" / record.stem, folder)
            for name in package["files"]:
                if name.startswith("share/licenses/"):
                    shutil.copy(prefix / name, folder)
            (folder / "PACKAGE.txt").write_text(f'{record.stem}, from conda-forge, whose recipe names its source.\n'
                                                f'License: {package["license"]}\n')


def avoid_names_of_python(tree: Path) -> None:
    for old, new in ALSO_IN_PYTHON.items():
        (tree / "bin" / old).rename(tree / "bin" / new)
        for file in (*tree.rglob("*.exe"), *tree.rglob("*.dll")):
            if old in imports_of_dll(file):
                file.write_bytes(file.read_bytes().replace(f"{old}\0".encode(), f"{new}\0".encode()))
                if old in imports_of_dll(file):
                    sys.exit(f"bundle.py: {file} still asks for {old}")


def bundle_for_windows(tree: Path, prefix: Path, folders: list[Path]) -> None:
    at_hand = {file.name.lower(): file for folder in (prefix / "Library/bin", *folders) for file in folder.glob("*.dll")}
    needed = needed_by([*tree.rglob("*.exe"), *tree.rglob("*.dll")], imports_of_dll, at_hand)
    for file in needed.values():
        shutil.copyfile(file, tree / "bin" / file.name)
        if not file.is_relative_to(prefix):
            output_of("x86_64-w64-mingw32-strip", tree / "bin" / file.name)
    avoid_names_of_python(tree)
    copy_licenses(list(needed.values()), prefix, tree)


def keep_symbols_private(file: Path) -> None:
    """A "unique" symbol is shared by the whole process, so our libstdc++ would mix its state with another's."""
    dynamic_symbols, symbol_size, unique, weak = 11, 24, 10, 2
    elf = bytearray(file.read_bytes())
    sections, section_size, section_count = struct.unpack_from("<Q10xHH", elf, 40)
    for section in range(sections, sections + section_count * section_size, section_size):
        kind, start, size = struct.unpack_from("<4xI16xQQ", elf, section)
        for info in range(start + 4, start + size, symbol_size) if kind == dynamic_symbols else ():
            if elf[info] >> 4 == unique:
                elf[info] = weak << 4 | elf[info] & 15
    file.write_bytes(elf)


def bundle_for_linux(tree: Path, prefix: Path) -> None:
    """Each library gets a new name, so that it is never taken for one that an embedding program has."""
    runtime = tree / RUNTIME
    runtime.mkdir(parents=True)
    driver = runtime.parent / NETCDF_DRIVER
    driver.parent.mkdir()
    shutil.copy(prefix / "lib" / NETCDF_DRIVER, driver)
    keep_symbols_private(driver)
    own = [*tree.glob("bin/*"), *(file for file in tree.rglob("*.so*") if not file.is_symlink())]
    needed = needed_by(own, imports_of_elf, {file.name: file for file in prefix.glob("lib/*.so*")})
    renamed = {name: f"orograph-{name}" for name in needed}
    for name, file in needed.items():
        shutil.copy(file, runtime / renamed[name])
        keep_symbols_private(runtime / renamed[name])
    for file in (*own, *runtime.iterdir()):
        output_of("strip", "--strip-unneeded", file)
        changes = [word for name in imports_of_elf(file) for word in ("--replace-needed", name, renamed[name])]
        # One kind of change a call, since patchelf 0.14 mixes their names up.
        if file.parent == runtime:
            output_of("patchelf", "--set-soname", file.name, file)
        if changes:
            output_of("patchelf", *changes, file)
        # PROJ finds its database by cutting parts off its own path, so that may not end in "/.".
        way = f"$ORIGIN/{os.path.relpath(runtime, file.parent)}".removesuffix("/.")
        output_of("patchelf", "--force-rpath", "--set-rpath", way, file)
    copy_licenses([*needed.values(), prefix / "lib" / NETCDF_DRIVER], prefix, tree)


if __name__ == "__main__":
    installation, conda_prefix, *others = (Path(name).resolve() for name in sys.argv[2:])
    if sys.argv[1] == "windows":
        bundle_for_windows(installation, conda_prefix, others)
    else:
        bundle_for_linux(installation, conda_prefix)

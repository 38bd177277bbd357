"""The orograph command of a wheel, which holds the real program."""
import os
import signal
import subprocess
import sys
from pathlib import Path


def main() -> None:
    program = Path(__file__).resolve().parent / "bin" / ("orograph.exe" if sys.platform == "win32" else "orograph")
    if not program.exists():
        sys.exit("This package did not come from a wheel; run the orograph command itself.")
    if sys.platform != "win32":
        os.execv(program, [str(program), *sys.argv[1:]])
    # Windows cannot put one program in another's place. Ctrl-C reaches both, and this one waits.
    signal.signal(signal.SIGINT, lambda number, frame: None)
    status = subprocess.call([str(program), *sys.argv[1:]])
    sys.exit(status - (status >> 31 << 32))


if __name__ == "__main__":
    main()

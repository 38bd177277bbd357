"""A screenshot of the editor, from Chromium."""
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

subprocess.run([ROOT / "editor/web/test/run.sh", "screenshot.ts", ROOT / "docs/images/editor.jpg"], check=True)

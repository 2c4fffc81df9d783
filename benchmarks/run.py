"""Run every benchmark of speed and memory, or those that are named, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

SPEED = "predict features service neighbourhood ingest khan_epoch pykeen_peer khan_scale corpus".split()

if __name__ == "__main__":
    failed = []
    for name in sys.argv[1:] or SPEED:
        print(f"\n== {name}", flush=True)
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=False).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)

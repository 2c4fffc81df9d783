"""Rewrite the server's lock of jars from pom.xml. Needs Maven; users do not."""

import hashlib
import subprocess
import tempfile
from pathlib import Path

from graphsvc.server.install import LOCK


def main() -> None:
    with tempfile.NamedTemporaryFile("r") as listing:
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename=true", f"-DoutputFile={listing.name}"]
        subprocess.run(["mvn", "-q", "-B", "dependency:list", *options], cwd=Path(__file__).parent, check=True)
        rows = [line.split()[0].split(":") for line in listing if ":jar:" in line]
    lines = []
    for group, name, _, *classifier, version, _, path in rows:
        digest = hashlib.sha256(Path(path).read_bytes()).hexdigest()
        lines.append(f"{group}:{name}:{version}:{''.join(classifier)} {digest}\n")
    LOCK.write_text("".join(sorted(lines)))


if __name__ == "__main__":
    main()

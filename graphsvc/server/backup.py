"""The calls behind `graphsvc db backup` and `restore`: one ZIP file with Neo4j's dump, the models and the vectors."""

import json
import os
import shutil
import tempfile
import zipfile
from pathlib import Path

from graphsvc import settings
from graphsvc.errors import DatabaseError, InputError
from graphsvc.server import process
from graphsvc.store import schema
from graphsvc.store.database import Row, connect
from graphsvc.writing import new_file

FORMAT = 1
FOLDERS = ("models", "vectors")  # of GRAPHSVC_HOME
ABOUT, DUMP = "graphsvc.json", "neo4j.dump"


def backup(path: str | Path, *, overwrite: bool = False) -> Row:
    """The server is stopped while it is dumped, and starts again with the next command."""
    _only_our_server("dump")
    path, home = Path(path), settings.home()
    with new_file(path, [path.suffix.lower()], overwrite) as draft:
        contents = _contents()  # starting the server also recovers it, which a dump needs after a crash
        (dumps := draft.parent / "dump").mkdir()
        with process.stopped():
            process.admin("database", "dump", "neo4j", f"--to-path={dumps}")
        draft.touch(mode=0o600)
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            archive.writestr(ABOUT, json.dumps({"format": FORMAT, "database": schema.VERSION}))
            archive.write(dumps / DUMP, DUMP)
            for file in (file for name in FOLDERS for file in sorted((home / name).rglob("*")) if file.is_file()):
                archive.write(file, file.relative_to(home))
    return {"backup": str(path), "megabytes": round(path.stat().st_size / 1e6, 1)} | contents


def restore(path: str | Path, *, replace: bool = False) -> Row:
    """Nothing is touched until the whole backup has been unpacked and checked."""
    _only_our_server("load")
    home = settings.home()
    home.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=home, prefix=".restore-") as scratch:
        new = Path(scratch)
        _unpack(Path(path), new)
        files = [file.relative_to(new) for name in FOLDERS for file in (new / name).rglob("*") if file.is_file()]
        if not replace and (_contents()["nodes"] or any((home / file).exists() for file in files)):
            raise InputError(f"{home} holds data already. Back it up and pass --replace, or set another GRAPHSVC_HOME.")
        if not (process.folder() / "password").exists():
            process.start()
        with process.stopped():
            # Loaded beside the old store and then swapped in, so that a failure or a full disk loses nothing.
            process.admin("database", "load", "neo4j", f"--from-path={new}", home=new)
            for kind in ("databases", "transactions"):
                if (old := process.folder() / "data" / kind / "neo4j").exists():
                    old.replace(new / f"old-{kind}")
                (new / "data" / kind / "neo4j").replace(old)
        for file in files:
            (home / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.move(new / file, home / file)
    return {"restored": str(path)} | _contents()


def _unpack(path: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(path) as archive:
            about = json.loads(archive.read(ABOUT))
            if about["format"] > FORMAT or about["database"] > schema.VERSION:
                raise InputError(f"{path}: the backup is from a newer graphsvc. Upgrade graphsvc. Nothing was changed.")
            archive.extractall(folder, [DUMP, *(n for n in archive.namelist() if n.split("/")[0] in FOLDERS)])
    except (FileNotFoundError, IsADirectoryError) as error:
        raise InputError(f"{path}: no such file.") from error
    except (zipfile.BadZipFile, KeyError, TypeError, ValueError, EOFError) as error:
        raise InputError(f"{path}: not a whole graphsvc backup ({error}). Nothing was changed.") from error


def _contents() -> Row:
    with connect() as database:
        return dict(database.read("schema/contents")[0])


def _only_our_server(verb: str) -> None:
    if os.environ.get("NEO4J_URI"):
        raise DatabaseError(
            f"The server at NEO4J_URI is yours. Use its `neo4j-admin database {verb}`, or unset NEO4J_URI."
        )

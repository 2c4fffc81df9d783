"""Packages from conda-forge, for the two things that PyPI lacks: Java and spaCy's English model."""

import asyncio
import logging
import shutil
from collections.abc import Awaitable, Callable
from pathlib import Path

from filelock import FileLock

from graphsvc import settings
from graphsvc.errors import DownloadError

log = logging.getLogger(__name__)
CHANNELS = ["conda-forge"]


def environment(name: str, spec: str) -> Path:
    """A cached environment that holds `spec` and its dependencies."""

    async def fill(folder: Path) -> None:
        import rattler

        gateway = rattler.Gateway(cache_dir=settings.cache() / "conda" / "index")
        system = rattler.VirtualPackage.detect()
        records = await rattler.solve(CHANNELS, [spec], gateway=gateway, virtual_packages=system)
        await rattler.install(records, folder, cache_dir=settings.cache() / "conda" / "packages", show_progress=False)

    return _once(name, fill)


def unpacked(name: str, spec: str, sha256: str) -> Path:
    """The cached contents of one package that needs no installing."""

    async def fill(folder: Path) -> None:
        import rattler
        from rattler.package_streaming import download_and_extract

        gateway = rattler.Gateway(cache_dir=settings.cache() / "conda" / "index")
        found = await gateway.query(CHANNELS, ["noarch"], [spec], recursive=False)
        expected = bytes.fromhex(sha256)
        urls = [record.url for records in found for record in records if record.sha256 == expected]
        if not urls:
            raise LookupError(f"no build of {spec} has the expected checksum")
        await download_and_extract(rattler.Client(), urls[0], folder, expected)

    return _once(name, fill)


def _once(name: str, fill: Callable[[Path], Awaitable[None]]) -> Path:
    folder = settings.cache() / name
    done = folder / ".complete"
    if done.exists():
        return folder

    async def run() -> None:
        await fill(folder)

    with FileLock(settings.cache() / f"{name}.lock"):
        if not done.exists():
            from concurrent.futures import ThreadPoolExecutor

            log.info("Downloading %s (first use only).", name)
            shutil.rmtree(folder, ignore_errors=True)
            try:
                with ThreadPoolExecutor(1) as pool:  # a notebook already runs an event loop on this thread
                    pool.submit(asyncio.run, run()).result()
            except Exception as error:  # rattler's errors share no other base class
                raise DownloadError(f"Could not download {name}: {error}. Check the network and try again.") from error
            done.touch()
    return folder

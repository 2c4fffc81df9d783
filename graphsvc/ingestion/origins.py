"""Where the standard knowledge is downloaded from. Each file is pinned to a commit and checked against its sum."""

import hashlib
import logging
import shutil
import tarfile
from pathlib import Path
from urllib.parse import unquote

import pooch

from graphsvc import settings
from graphsvc.errors import DownloadError
from graphsvc.names import entity_id

log = logging.getLogger(__name__)
HOST = "https://raw.githubusercontent.com"
_KHAN = "yy-ko/khan-www23/aa2437b65aaa3634962d68804aa1eb5cc8f01183/KGE/data"
_CONGRESS = "unitedstates/congress-legislators/dfa9622263dd4c8d08636926e498f1845704d7eb"
_SEESAW = "launchnlp/SEESAW/aeb7bac2d1fa9c65856accc9e1c18269953a4db7"
PINNED = {
    "lib": {
        f"{_KHAN}/Reddit_lib_plus/train.txt": "50273654f7756262266f473b9b24397815f39530b71e37352cce65e17a1f42bc",
        f"{_KHAN}/Reddit_lib_plus/test.txt": "ea3f50e25f5649f89f1bb682810a7bc7b1c5564ce376a401283fcae20d0fa8f7",
    },
    "con": {
        f"{_KHAN}/Reddit_con_plus/train.txt": "229cc2a687dd82143c51d462845345b24c1a483a06577169b306eb0bb97e2c11",
        f"{_KHAN}/Reddit_con_plus/test.txt": "eaff19b59b25ca00ad2adaf05a4ac13a284b688af9a064461825643d1dbfaa70",
    },
    "politicians": {
        f"{_CONGRESS}/executive.yaml": "a2ab6d1043f9fb77cffc6ffe97f87d774c7dbdd82bd22919b33e7dba7cba12df",
        f"{_CONGRESS}/legislators-current.yaml": "423f7bdf2d4ee46589eed93361451408d309c2f81b45e5d7bb6fe9fa4ff0c321",
        f"{_SEESAW}/data/ideologyKB.json": "23492bda70947511854b2e40636306e9fccbcbfcd2247bda3f56b7e31c53c59b",
    },
}
WIKIDATA = "gxx1435/LLMEA/8da095d6e2bdc9ad01f72d1d8715324a3b8378b2/data/icews_wiki"
WIKIDATA_SHA256 = "53c3c7673a2a40459e520eeaa7f180cdec1d9647191d45da18135b2804ccec44"  # of the decoded, sorted facts


def download(graph: str) -> list[Path]:
    if graph in PINNED:
        return [_fetch(graph, place, sha256) for place, sha256 in PINNED[graph].items()]
    return _yago() if graph == "yago" else [_wikidata()]


def _fetch(graph: str, place: str, sha256: str | None) -> Path:
    url, folder, name = f"{HOST}/{place}", settings.cache() / "graphs" / graph, place.rpartition("/")[2]
    pooch.get_logger().setLevel(logging.WARNING)
    if not (folder / name).exists():
        log.info("Downloading %s for %s.", name, graph)
    try:
        return Path(pooch.retrieve(url, sha256, name, folder))
    except ValueError as error:
        raise DownloadError(f"{url} does not match its checksum and was not used. Try again later.") from error
    except OSError as error:
        raise _unreachable(url) from error


def _unreachable(url: str) -> DownloadError:
    return DownloadError(f"Could not download {url}. Check the network, or set GRAPHSVC_DATA to a local copy.")


def _wikidata() -> Path:
    """Upstream numbers its entities and relations, and escapes names as in a URL."""
    entity_file, relation_file, fact_file = (
        _fetch("wikidata", f"{WIKIDATA}/{name}_2", None) for name in ("ent_ids", "rel_ids", "triples")
    )

    def rows(path: Path) -> list[list[str]]:
        return [line.split("\t") for line in path.read_text(encoding="utf-8").splitlines() if line]

    try:
        entities, relations = (
            {row[0]: entity_id(unquote(row[1].rpartition("/wiki/")[2])) for row in rows(path)}
            for path in (entity_file, relation_file)
        )
        facts = "\n".join(sorted({f"{entities[h]}\t{relations[r]}\t{entities[t]}" for h, r, t, *_ in rows(fact_file)}))
    except (LookupError, ValueError):
        facts = ""
    if hashlib.sha256(facts.encode()).hexdigest() != WIKIDATA_SHA256:
        shutil.rmtree(fact_file.parent)
        raise DownloadError(f"{HOST}/{WIKIDATA} does not match its checksum and was not used. Try again later.")
    decoded = fact_file.with_name("politics.tsv")
    decoded.write_text(facts, encoding="utf-8")
    return decoded


def _yago() -> list[Path]:
    import graphsvc.embeddings  # noqa: F401 (it tells PyKEEN where to keep its files)

    # isort: split
    from pykeen.datasets import YAGO310

    dataset = YAGO310(cache_root=settings.cache() / "graphs" / "yago")
    paths = [path for path in (dataset.training_path, dataset.validation_path, dataset.testing_path) if path]
    done = dataset.cache_root / ".complete"
    if not done.exists():
        log.info("Downloading YAGO3-10.")
        for path in paths:  # PyKEEN would trust a file that an interrupted run left half written
            path.unlink(missing_ok=True)
        try:
            dataset.training  # noqa: B018 (reading it downloads all three)
        except (OSError, EOFError, tarfile.TarError) as error:
            raise _unreachable(dataset.url) from error
        done.touch()
    return paths

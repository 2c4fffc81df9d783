"""The files here are written by the real `wikipedia2vec` tool, from a small invented wiki."""

import bz2
import pickle
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from graphsvc.errors import InputError
from graphsvc.readers.wikipedia2vec import read_wikipedia2vec

TITLES = ["Joe Biden", "Donald Trump", "José Núñez", "Georgia (U.S. state)", "AC/DC"]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    from wikipedia2vec import Wikipedia2Vec

    folder, rng = tmp_path_factory.mktemp("wiki"), random.Random(0)
    pages = (
        f"<page><title>{title}</title><ns>0</ns><revision><text>"
        + " ".join(f"the story of [[{rng.choice(TITLES)}]] goes on and on." for _ in range(30))
        + "</text></revision></page>"
        for title in TITLES
    )
    dump = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/" xml:lang="en">{"".join(pages)}</mediawiki>'
    (folder / "dump.xml.bz2").write_bytes(bz2.compress(dump.encode()))
    options = "--dim-size 7 --iteration 1 --pool-size 1 --min-word-count 1 --min-entity-count 1"
    options += " --no-link-mentions --no-link-graph"
    tool = Path(sys.executable).with_name("wikipedia2vec")
    subprocess.run(
        [tool, "train", "dump.xml.bz2", "model.pkl", *options.split()], cwd=folder, check=True, capture_output=True
    )
    model = Wikipedia2Vec.load(str(folder / "model.pkl"))
    for style in ("default", "word2vec", "glove"):
        model.save_text(str(folder / f"{style}.txt"), style)
    return folder, {title: np.array(model.get_entity_vector(title)) for title in TITLES}


@pytest.mark.parametrize("name", ["model.pkl", "default.txt", "word2vec.txt", "glove.txt"])
@pytest.mark.parametrize("packed", [False, True])
def test_each_format_gives_the_tools_own_vectors(trained, write, name, packed):
    folder, expected = trained
    path = write(f"{name}.bz2", bz2.compress((folder / name).read_bytes())) if packed else folder / name
    found = dict(read_wikipedia2vec(path))
    assert found.keys() == expected.keys()
    for title, vector in expected.items():
        np.testing.assert_allclose(found[title], vector, atol=0 if name == "model.pkl" else 6e-4)


@pytest.mark.parametrize("name", ["model.pkl", "word2vec.txt"])
@pytest.mark.parametrize("share", [0.1, 0.5, 0.9])
def test_a_file_that_is_cut_short_is_refused(trained, write, name, share):
    content = (trained[0] / name).read_bytes()
    with pytest.raises(InputError, match=name):
        list(read_wikipedia2vec(write(name, content[: int(share * len(content))])))


def test_nothing_in_a_pickle_is_run(write, tmp_path):
    class Trap:
        def __reduce__(self):
            return Path.touch, (tmp_path / "ran",)

    with pytest.raises(InputError, match="not a whole Wikipedia2Vec model"):
        list(read_wikipedia2vec(write("a.pkl", pickle.dumps({"syn0": Trap()}))))
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("line", ["ENTITY/B\t1 x", "ENTITY/B\t1", "ENTITY/B\t1 nan", "ENTITY/B"])
def test_a_malformed_line_is_named(write, line):
    with pytest.raises(InputError, match="line 3"):
        list(read_wikipedia2vec(write("a.txt", f"word\t1 2\nENTITY/A\t1 2\n{line}\n")))

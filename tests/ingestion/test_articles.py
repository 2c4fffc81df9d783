import json
import tarfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import samples

import graphsvc
from graphsvc.annotation.annotator import annotate
from graphsvc.readers.datasets import read_seesaw, read_semeval
from graphsvc.readers.records import make_article
from graphsvc.store.articles import save_document
from graphsvc.store.corpus import list_articles, read_documents
from graphsvc.training import training_articles


def test_a_stored_document_reads_back_as_it_was_annotated(database):
    document = annotate(make_article(samples.EXAMPLE.read_text(), id="a", outlet="Daily", date="2021-03-11", url="u"))
    save_document(database, "mine", document)
    assert next(read_documents(database, ["mine/a"]))[0] == document


def test_a_data_set_is_stored_with_labels_and_running_it_again_changes_nothing(database, tmp_path, snapshot, cypher):
    folder = samples.seesaw(tmp_path / "SEESAW")
    assert graphsvc.ingest_dataset("seesaw", folder).new == 14
    before = snapshot()
    with tarfile.open(tmp_path / "seesaw.tar.xz", "w:xz") as archive:
        archive.add(folder, "SEESAW")
    assert graphsvc.ingest_dataset("seesaw", tmp_path / "seesaw.tar.xz").already_stored == 14
    assert snapshot() == before
    assert cypher("MATCH ()-[s:STANCE]->() RETURN s.origin, s.collection, count(*)") == [("label", "seesaw", 56)]
    assert len(list_articles(database, "seesaw", "valid")) == 2


def test_allsides_keeps_its_splits_and_all_test_articles(database, write, tmp_path):
    for number in range(6):
        row = {"ID": f"n{number}", "content_original": f"Article {number}.", "title": "T", "bias_text": "left"}
        write(f"jsons/n{number}.json", json.dumps(row | {"url": "https://www.example.org/a", "date": "2/3/20"}))
    write("splits/media/train.tsv", "ID\tbias\n" + "".join(f"n{number}\t0\n" for number in range(4)))
    write("splits/media/test.tsv", "ID\tbias\nn4\t0\nn5\t0\n")
    graphsvc.ingest_dataset("allsides", tmp_path, per_outlet=1)
    found = sorted((x.splits, x.outlet, x.leaning) for x in list_articles(database, "allsides"))
    assert found == [((f"media/{split}",), "example.org", "left") for split in ("test", "test", "train")]


def test_articles_outside_the_media_split_are_not_trained_on(database, write, tmp_path):
    for name in ("train", "valid", "test", "other"):
        row = {"ID": name, "content_original": f"The {name} text.", "title": name, "bias_text": "left", "date": ""}
        write(f"jsons/{name}.json", json.dumps(row | {"url": f"https://example.org/{name}"}))
    for split, name in {
        "media/train": "train",
        "media/valid": "valid",
        "media/test": "test",
        "random/train": "other",
    }.items():
        write(f"splits/{split}.tsv", f"ID\tbias\n{name}\t0\n")
    graphsvc.ingest_dataset("allsides", tmp_path)
    assert [x.key for x in training_articles(database, "allsides", None)] == ["allsides/train", "allsides/valid"]
    assert [x.key for x in training_articles(database, "allsides", "media/valid")] == ["allsides/train"]


def test_an_id_that_comes_again_with_other_text_overwrites_nothing(cypher):
    first, second = (make_article(text, id="1") for text in ("The first text.", "The second text."))
    graphsvc.ingest_articles([first])
    assert graphsvc.ingest_articles([second]).skipped == 1
    assert graphsvc.ingest_articles([second], "other").new == 1
    assert cypher("MATCH (a:Article) RETURN a.key, a.text ORDER BY a.key") == [
        ("default/1", first.text),
        ("other/1", second.text),
    ]


def test_writers_at_once_lose_no_article_and_double_no_entity(database, cypher):
    document = annotate(make_article(samples.EXAMPLE.read_text()))
    copies = [replace(document, article=replace(document.article, given_id=str(number // 2))) for number in range(24)]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda copy: save_document(database, "mine", copy), copies)).count("new") == 12
    assert cypher("MATCH (e:Entity {name: 'Joe Biden'}) RETURN COUNT { (e)<-[:REFERS_TO]-() }") == [12]


def test_the_public_data_sets_are_read_whole(public_data):
    seesaw = list(read_seesaw(public_data / "seesaw" / "SEESAW.tar.xz"))
    assert (len(seesaw), sum(len(labels.stances) for _, labels in seesaw)) == (609, 10_619)
    assert [labels.leaning for _, labels in read_semeval(public_data / "semeval")].count("hyperpartisan") == 238

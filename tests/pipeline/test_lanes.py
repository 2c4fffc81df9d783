import random
import threading
import time
from itertools import count

import pytest
import samples
import torch
from hypothesis import given
from hypothesis import strategies as st

import graphsvc
from graphsvc.annotation.annotator import annotate, sentences_of
from graphsvc.pipeline.lanes import AHEAD, MOST_LANES, both, in_lanes


@pytest.fixture(autouse=True)
def several_cores():
    before = torch.get_num_threads()
    torch.set_num_threads(max(2, before))
    yield
    torch.set_num_threads(before)


@given(st.lists(st.integers(0, 4), max_size=25))
def test_results_come_in_order_and_a_large_item_runs_alone(sizes):
    running = []

    def work(size):
        running.append(size)
        time.sleep(size / 5000)
        assert 4 not in running or running == [4]
        running.remove(size)
        return both(lambda: size, lambda: -size)

    assert list(in_lanes(work, sizes, lambda size: size == 4)) == [(size, -size) for size in sizes]


def test_an_endless_stream_is_read_only_a_little_ahead():
    numbers = count()
    assert next(in_lanes(str, numbers, lambda _: False)) == "0"
    assert next(numbers) <= AHEAD * MOST_LANES + 1


def test_two_run_at_once_and_the_callers_threads_are_left_as_they_were():
    cores, meeting = torch.get_num_threads(), threading.Barrier(2, timeout=20)
    assert sorted(both(meeting.wait, meeting.wait)) == [0, 1]
    assert both(torch.get_num_threads, torch.get_num_threads)[0] < cores == torch.get_num_threads()
    with pytest.raises(ZeroDivisionError):
        both(lambda: 1, lambda: 1 / 0)


@given(st.lists(st.sampled_from(["Sen.", "Biden", "won", ".", "!", '"', "The", "U.S.", "\n\n", "é"]), min_size=1))
def test_the_encoder_is_given_the_sentences_that_the_parser_finds(words):
    article = graphsvc.make_article(" ".join(["It", *words, "is"]))
    quick, full = ([(s.start, s.end) for s in read(article).sentences] for read in (sentences_of, annotate))
    assert quick == full


def test_an_article_gets_the_same_answer_alone_and_among_others():
    rng = random.Random(0)
    texts = [samples.partisan_text(side, rng) for side in ("left", "right")] + [samples.EXAMPLE.read_text(), "Yes."]
    articles = [graphsvc.make_article(text) for text in texts]
    together = graphsvc.predict(articles, save=False, min_confidence=0)
    assert together == [graphsvc.predict(article, save=False, min_confidence=0)[0] for article in articles]

"""Small invented data for the tests."""

import csv
import io
import json
import random
from pathlib import Path

ROOT = Path(__file__).parents[1]
EXAMPLE = ROOT / "examples" / "article.txt"
PEOPLE = ["Joe Biden", "Donald Trump", "Nancy Pelosi", "Mitch McConnell", "Maria Okafor", "Peter Lindqvist"]
VERBS = {"POS": ["praised", "endorsed"], "NEG": ["attacked", "denounced"]}
LEXICON_OF = {"left": ["unions", "equality", "climate"], "right": ["liberty", "borders", "taxpayers"]}

POLITICIANS = """
- id: {wikipedia: Donald Trump}
  name: {first: Donald, middle: J., last: Trump}
  bio: {gender: M}
  terms: [{type: prez, start: '2017-01-20', end: '2021-01-20', party: Republican}]
- id: {wikipedia: John Kennedy (Louisiana politician)}
  name: {first: John, last: Kennedy}
  terms: [{type: sen, start: '2017-01-03', end: '2023-01-03', party: Republican, state: LA}]
- id: {}
  name: {first: John, middle: Fitzgerald, last: Kennedy}
  terms: [{type: prez, start: '1961-01-20', end: '1963-11-22', party: Democrat}]
"""


def tsv(triples):
    return "".join("\t".join(triple) + "\n" for triple in triples)


def clubs(count=12, size=10):
    """A graph with something to learn: people know the others of their own club."""
    pairs = [(club, a, b) for club in range(count) for a in range(size) for b in range(size) if a != b]
    return [(f"p{club}x{a}", "knows", f"p{club}x{b}") for club, a, b in pairs]


def seesaw(folder, stories=14):
    """A data set in SEESAW's layout, whose stances follow from the verb."""
    rng = random.Random(0)
    for number in range(stories):
        story, texts, stances = f"TRIPLET_{number}", [], {}
        for index in range(5):
            (source, target), polarity = rng.sample(PEOPLE, 2), rng.choice(["POS", "NEG"])
            if index == number % 5:
                texts.append(f"{source} arrived in the morning.")
            else:
                texts.append(f"{source} {rng.choice(VERBS[polarity])} {target}.")
                stances[str(index)] = [{"subject": source, "sentiment": polarity, "object": target}]
        about = {"source": ["Left Daily", "Right Daily"][number % 2], "url": f"u{number}", "bias_label": number % 2 * 4}
        split = "train" if number < stories - 4 else ["valid", "test"][number % 2]
        files = {
            f"meta/{story}": {
                "Split": split,
                "story_time": f"2020-01-{number + 1:02}",
                "Meta info for article 0": about,
            },
            f"articles/{story}_DOCUMENT_0": {"title": f"Story {number}", "text": [{"text": text} for text in texts]},
            f"annotations/{story}_DOCUMENT_0": {
                "sentence-level stances": stances,
                "entity lists": [[source, ["People"], ["Main"], ["A"]]],
                "entity sentiments": {source: [["Slightly Negative", "A"]]},
            },
        }
        for name, content in files.items():
            (path := folder / f"{name}.json").parent.mkdir(parents=True, exist_ok=True)
            path.write_text(json.dumps(content))
    return folder


def partisan_text(side, rng):
    topics = (rng.choice(LEXICON_OF[side]) for _ in range(7))
    return " ".join(f"{rng.choice(PEOPLE)} told Congress that voters care about {topic}." for topic in topics)


def labelled_csv(count=48):
    rng, out = random.Random(0), io.StringIO()
    rows = [(partisan_text(side, rng), side) for _ in range(count // 2) for side in LEXICON_OF]
    csv.writer(out).writerows([("text", "label"), *rows])
    return out.getvalue()


def vector_lines(vectors):
    return "".join(f"ENTITY/{name}\t{' '.join(map(str, vector))}\n" for name, vector in vectors.items())

"""What the shipped stance model must get right. The passages are model-labelled."""

import pytest

import graphsvc

CASES = {
    "active": ("Chuck Schumer defended Joe Biden on the Senate floor.", "Chuck Schumer POS Joe Biden"),
    "against the prior": ("Ted Cruz had warm words for Nancy Pelosi and thanked her.", "Ted Cruz POS Nancy Pelosi"),
    "passive": ("Mitt Romney was booed and then insulted by Donald Trump.", "Donald Trump NEG Mitt Romney"),
    "negation": ("Susan Collins made clear that she won't be backing Rand Paul.", "Susan Collins NEG Rand Paul"),
    "quotation": ('"Marco Rubio has let Florida down again," Val Demings said.', "Val Demings NEG Marco Rubio"),
    "pronoun": ("Amy Klobuchar came to Duluth. There she went after Josh Hawley.", "Amy Klobuchar NEG Josh Hawley"),
    "unknown people": ("Alderman Rosa Trevino rebuked Sheriff Glen Ostrow.", "Rosa Trevino NEG Glen Ostrow"),
    "policy": ("Rand Paul called the surveillance bill an outrage.", "Rand Paul NEG surveillance bill"),
    "no stance": ("Joe Biden and Mitch McConnell will both be in Kentucky on Wednesday.", None),
}


@pytest.mark.parametrize("kind", CASES)
def test_a_plain_statement_is_read_right(kind):
    text, wanted = CASES[kind]
    (prediction,) = graphsvc.predict(graphsvc.make_article(text), save=False)
    assert [" ".join(stance.triplet) for stance in prediction.stances] == ([wanted] if wanted else [])


def test_the_record_gives_each_entitys_standing_in_the_article():
    text = (
        "Greg Abbott has failed Texas\n\nGreg Abbott is a disgrace. He lied about the blackout, and his cruel policies "
        "hurt families. Beto O'Rourke condemned Abbott on Monday. The hearing was held in Austin."
    )
    (prediction,) = graphsvc.predict(graphsvc.make_article(text), save=False)
    views = {entity["name"]: (entity["sentiment"], entity["main"]) for entity in prediction.record()["entities"]}
    assert (views["Greg Abbott"], views["Austin"]) == (("negative", True), ("neutral", False))

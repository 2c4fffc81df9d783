import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphsvc.annotation.annotator import annotate
from graphsvc.readers.records import make_article


def mentions(text, **about):
    document = annotate(make_article(text, **about))
    return {e.name: [document.text_of(m) for m in e.mentions] for e in document.entities if e.is_named}


def test_names_surnames_titles_and_pronouns_are_one_entity():
    found = mentions(
        "Senator Elizabeth Warren spoke on Monday. Warren was brief. She thanked voters. The senator left."
    )
    assert found["Elizabeth Warren"] == ["Elizabeth Warren", "Warren", "She", "senator"]


def test_a_nickname_gets_the_canonical_name():
    assert "Bernie Sanders" in mentions("Senator Bernard Sanders objected to the plan.")


def test_relatives_stay_apart():
    found = mentions("Ivanka Trump visited Ohio. President Trump stayed home. Donald Trump Jr. spoke in Iowa.")
    assert {"Ivanka Trump", "Donald Trump", "Donald Trump Jr."} <= found.keys()


def test_middle_initials_tell_father_from_son():
    assert list(mentions("George H.W. Bush praised George W. Bush.")) == ["George H. W. Bush", "George W. Bush"]


def test_an_unknown_person_keeps_the_fullest_name_and_is_not_made_famous():
    found = mentions("Councilwoman Denise Obama opposed the stadium. Obama said it cost too much.")
    assert found["Denise Obama"] == ["Denise Obama", "Obama"]
    assert "Barack Obama" not in found


@pytest.mark.parametrize("name", ["Stephen King", "Michael Jackson", "Tommy Lee Jones"])
def test_a_near_namesake_of_a_politician_stays_who_they_are(name):
    assert list(mentions(f"{name} criticized the plan.")) == [name]


@pytest.mark.parametrize(("date", "name"), [("2014-05-01", "Barack Obama"), ("2018-05-01", "Donald Trump")])
def test_the_president_follows_the_date_where_the_text_names_none(date, name):
    assert mentions("The president vetoed the bill.", date=date)[name] == ["president"]


def test_the_president_follows_the_text_first():
    assert "Donald Trump" not in mentions("President Macron spoke. The president then left.", date="2018-05-01")


def test_a_quotation_keeps_its_speaker_over_several_sentences():
    document = annotate(make_article('"This is wrong. I will fight it," Nancy Pelosi said.'))
    assert [document.entities[s.speaker].name for s in document.sentences] == ["Nancy Pelosi"] * 2


def test_the_semantic_graph_joins_subject_predicate_and_object():
    document = annotate(make_article("Joe Biden praised Nancy Pelosi. He attacked the tax bill."))
    names = [entity.name for entity in document.entities]
    found = [(names[p.subjects[0]], document.text_of(p), names[p.objects[0]]) for p in document.predicates]
    assert found == [("Joe Biden", "praised", "Nancy Pelosi"), ("Joe Biden", "attacked", "tax bill")]


PIECES = [
    "Joe",
    "Biden",
    "Sen.",
    "the",
    "president",
    "said",
    '"',
    ",",
    ".",
    "-",
    "don't",
    "U.S.",
    "Jr.",
    "he",
    "\n\n",
    "(",
    "é",
]


@given(st.lists(st.tuples(st.sampled_from(PIECES), st.sampled_from([" ", " ", ""])), max_size=60), st.booleans())
def test_offsets_hold_for_any_text(pieces, syntax):
    document = annotate(make_article("Word " + "".join(a + b for a, b in pieces), title="T"), syntax=syntax)
    text = document.article.text
    assert "".join("".join(map(document.text_of, document.sentences)).split()) == "".join(text.split())
    for part in (*document.predicates, *(mention for entity in document.entities for mention in entity.mentions)):
        sentence = document.sentences[part.sentence]
        assert sentence.start <= part.start < part.end <= sentence.end


def test_names_after_contractions_are_found_without_a_parse():
    text = "We don't (and can't.) know:) why Acme Widgets isn't in the U.S.; I'm told Zorblat won't say. " * 40
    assert "Acme Widgets" in [entity.name for entity in annotate(make_article(text), syntax=False).entities]


def topics(text):
    document = annotate(make_article(text))
    return {e.name: [document.text_of(m) for m in e.mentions] for e in document.entities if e.type == "topic"}


def test_a_newspapers_full_form_of_a_name_is_the_same_person():
    found = mentions("Joseph R. Biden Jr. spoke first. Vice President Kamala D. Harris thanked Mr. Biden.")
    assert found == {"Joe Biden": ["Joseph R. Biden Jr.", "Biden"], "Kamala Harris": ["Kamala D. Harris"]}


def test_a_party_member_is_the_person_just_named():
    found = mentions("Mitch McConnell spoke on Monday. The Kentucky Republican blamed Democrats.")
    assert found["Mitch McConnell"] == ["Mitch McConnell", "Republican"]
    assert "Republican Party" not in found


@pytest.mark.parametrize("name", ["Protecting America's Workers Act", "Smith v. Ohio"])
def test_the_name_of_a_law_or_a_case_stays_whole(name):
    assert list(mentions(f"They read the {name} twice.")) == [name]


def test_one_topic_gathers_its_forms():
    found = topics("She wrote the voter law. He fought the voter law. Courts voided the harsh voter law. The law died.")
    assert found["voter law"] == ["voter law", "voter law", "harsh voter law", "law"]


def test_a_noun_that_reverses_its_object_keeps_it():
    assert "ban on abortion" in topics("The governor signed a ban on abortion.")


def test_one_persons_campaign_is_not_anothers():
    found = topics("The Biden campaign raised money. Donald Trump's campaign sued.")
    assert (found["Biden campaign"], found["Trump campaign"]) == (["Biden campaign"], ["campaign"])

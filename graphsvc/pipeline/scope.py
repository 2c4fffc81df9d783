"""Tell text that the models were not trained on, so that it gets a note and not a made-up answer."""

import re

from graphsvc.annotation.lexicon import shipped_lexicon
from graphsvc.article import Article
from graphsvc.document import Document

FEWEST_WORDS = 50
# The share of words that are English's commonest. It is near 0.3 in news, and under 0.1 in other languages.
ENGLISH_SHARE = 0.1
WORDS_TO_TELL_LANGUAGE = 25
# Political words and politicians' names, as a share of all words and as a number of different ones.
POLITICAL_SHARE, FEWEST_POLITICAL = 0.006, 2

_WORD = re.compile(r"[^\W\d_]+")
_COMMON = frozenset(
    "the of and to that is for it with on as by at from this are be has have had not but they he she his her their "
    "its who which would will said says were been we you or about than more".split()
)
_POLITICAL = re.compile(
    r"(?:politic|govern|president|congress|senat|parliament|legislat|lawmak|lawsuit|democra|republican|conservativ|"
    r"liberal|progressiv|socialis|partisan|bipartisan|elect(?:ion|oral|ed|orate)|vot(?:e|ing)|ballot|candida|campaign|"
    r"polic(?:y|ies|e)|administration|federal|minist[er]|mayor|council|constitution|supreme|prosecut|impeach|immigra|"
    r"migrant|refugee|abortion|tax(?:es|pay|ation|$)|tariff|sanction|diploma[ct]|militar|terror|protest|activis|"
    r"regulat|raci[sa]|feminis|discriminat|censor|welfare|medica(?:re|id)|obamacare|pentagon|capitol|regime|econom|"
    r"unemploy|inflation|pandemic|coronavirus|climate|laws?$|rights$|officials$|authorities$|gop$|guns?$|war$|fbi$)"
)


def is_english(article: Article) -> bool:
    words = _WORD.findall(article.text.lower())
    if len(words) < WORDS_TO_TELL_LANGUAGE:
        return 2 * sum(word.isascii() for word in words) >= len(words)
    return sum(word in _COMMON for word in words) >= ENGLISH_SHARE * len(words)


def why_no_leaning(document: Document) -> str | None:
    article = document.article
    words = _WORD.findall(f"{article.title or ''} {article.text}".lower())
    if len(words) < FEWEST_WORDS:
        return f"No leaning: the text is too short ({len(words)} words; {FEWEST_WORDS} are needed)."
    known = shipped_lexicon().entries
    signs = [match[0] for word in words if (match := _POLITICAL.match(word))]
    signs += [e.name for e in document.entities if e.id in known and known[e.id].party for _ in e.mentions]
    if len(signs) < POLITICAL_SHARE * len(words) or len(set(signs)) < FEWEST_POLITICAL:
        return "No leaning: the text does not seem to be about politics."
    return None

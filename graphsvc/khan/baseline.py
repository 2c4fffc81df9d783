"""The figure to beat: tf-idf of words and a linear SVM, with labels and outlets weighted equally."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import softmax
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

from graphsvc.khan import splits
from graphsvc.khan.corpus import boilerplate_test
from graphsvc.store.corpus import Listing, read_documents
from graphsvc.store.database import Database


def texts_of(database: Database, listings: Sequence[Listing], training: bool) -> Iterator[str]:
    is_boilerplate = boilerplate_test(database, listings if training else [])
    for document, _ in read_documents(database, (listing.key for listing in listings)):
        kept = (s for s in map(document.text_of, document.sentences) if not is_boilerplate(document.article.outlet, s))
        yield " ".join((document.article.title or "", *kept))


def tf_idf_scores(
    texts: Sequence[str], listings: Sequence[Listing], labels: Sequence[str], test: Sequence[str]
) -> np.ndarray:
    """[test, labels]. Each row sums to one, but is no calibrated probability."""
    vectoriser = TfidfVectorizer(sublinear_tf=True, min_df=2)
    model = LinearSVC(C=0.3, random_state=0)
    model.fit(vectoriser.fit_transform(texts), splits.gold(listings, labels), splits.weights(listings))
    margins = model.decision_function(vectoriser.transform(test))
    return softmax(np.stack((-margins, margins), 1) if margins.ndim == 1 else margins, 1)

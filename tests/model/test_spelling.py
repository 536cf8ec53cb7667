"""Which word a wrong one is taken for."""

import pytest

from tf_lint.core.spelling import closest, misspelt

WORDS = ["relu", "gelu", "softmax", "batch_size", "epochs", "x"]


@pytest.mark.parametrize(
    ("word", "meant"),
    [("rleu", "relu"), ("rellu", "relu"), ("epoch", "epochs"), ("Softmax", "softmax"), ("batchSize", "batch_size")],
)
def test_one_slip_is_a_misspelling(word, meant):
    assert misspelt(word, WORDS) == closest(word, WORDS) == meant


def test_a_similar_word_is_suggested_but_is_no_misspelling():
    assert (misspelt("nb_epochs", WORDS), closest("nb_epochs", WORDS)) == (None, "epochs")


@pytest.mark.parametrize("word", ["y", "", "tanh"])
def test_an_unlike_or_short_word_gets_no_suggestion(word):
    assert closest(word, WORDS) is None


@pytest.mark.parametrize(
    ("word", "other", "is_meant"),
    [
        ("os", "ops", False),
        ("randint", "gradient", False),
        ("set_session", "set_epsilon", False),
        ("cv", "cv2", True),
        ("lerning_rat", "learning_rate", True),
    ],
)
def test_letters_shared_by_chance_make_no_suggestion(word, other, is_meant):
    assert closest(word, [other]) == (other if is_meant else None)

"""Facts that the contracts table must hold, and the way that its reader weighs versions."""

import pytest

from tf_lint.library import contracts
from tf_lint.library.contracts import Stage
from tf_lint.library.kinds import Kind, kinds_of
from tf_lint.library.spellings import VERSIONS

KERAS3 = {"2.16", "2.22"}
KERAS2 = {"tf_keras"}
DENSE, CONV, COMPILE = "keras.layers.Dense", "keras.layers.Conv2D", "keras.Model.compile"


def refusal(name, parameter, value, versions=VERSIONS, others=()):
    return contracts.refused_value(name, parameter, value, versions, given={parameter, *others})


@pytest.mark.parametrize(
    ("name", "keyword", "meant"),
    [
        (DENSE, "activaton", "activation"),
        (DENSE, "inputshape", "input_shape"),
        ("keras.layers.LSTM.__call__", "initialstate", "initial_state"),
        ("keras.optimizers.Adam", "clip_norm", "clipnorm"),
        ("keras.Model.fit", "epoch", "epochs"),
        ("keras.Sequential.fit", "epoch", "epochs"),
        (COMPILE, "metric", "metrics"),
        ("tensorflow.reduce_sum", "keep_dims", "keepdims"),
        ("tensorflow.data.Dataset.batch", "drop_last", "drop_remainder"),
        ("numpy.mean", "dim", "axis"),
    ],
)
def test_unknown_keyword_is_refused_and_the_right_one_is_not(name, keyword, meant):
    assert meant in contracts.refused_keyword(name, keyword, VERSIONS).candidates
    assert contracts.refused_keyword(name, meant, VERSIONS) is None


def test_keyword_is_refused_only_if_every_version_refuses():
    assert contracts.refused_keyword("keras.optimizers.Adam", "lr", KERAS3)
    assert contracts.refused_keyword("keras.optimizers.Adam", "lr", VERSIONS) is None
    assert contracts.refused_keyword(DENSE, "batch_input_shape", KERAS3)
    assert contracts.refused_keyword(DENSE, "batch_input_shape", KERAS2) is None


def test_nothing_is_refused_without_knowledge():
    assert contracts.refused_keyword("keras.layers.Dence", "units", VERSIONS) is None
    assert contracts.refused_keyword(DENSE, "activaton", ()) is None
    assert refusal(DENSE, "activation", "rulu", versions=()) is None
    assert refusal(DENSE, "activation", object()) is None
    assert contracts.enforced_signatures("keras.layers.Dence", VERSIONS) == []
    assert [each.required for each in contracts.enforced_signatures(DENSE, VERSIONS)] == [("units",)] * 3


@pytest.mark.parametrize(
    ("name", "parameter", "wrong", "meant"),
    [
        (DENSE, "activation", "rulu", "relu"),
        (DENSE, "kernel_initializer", "he_norm", "he_normal"),
        (DENSE, "dtype", "flaot32", "float32"),
        (CONV, "padding", "full", "same"),
        (COMPILE, "optimizer", "adamm", "adam"),
        (COMPILE, "loss", "binary crossentropy", "binary_crossentropy"),
        (COMPILE, "metrics[]", "acuracy", "accuracy"),
        ("keras.layers.Bidirectional", "merge_mode", "average", "ave"),
        ("keras.utils.image_dataset_from_directory", "label_mode", "sparse", "int"),
        ("tensorflow.image.resize", "method", "linear", "bilinear"),
    ],
)
def test_unknown_string_is_refused_and_the_right_one_is_not(name, parameter, wrong, meant):
    assert meant in refusal(name, parameter, wrong).candidates
    assert refusal(name, parameter, meant) is None


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [
        (CONV, "padding", "SAME"),
        (CONV, "kernel_size", [3, 3]),
        (COMPILE, "optimizer", "RMSprop"),
        (COMPILE, "optimizer", Kind.CLASS),
        (COMPILE, "metrics[]", "acc"),
        (DENSE, "activation", "my_package>swirl"),
        (DENSE, "activation", Kind.LAYER),
        (DENSE, "kernel_initializer", Kind.CLASS),
        (DENSE, "dtype", "int8_from_float32"),
        ("keras.layers.Dropout", "rate", 0),
        ("keras.callbacks.EarlyStopping", "monitor", "anything"),
    ],
)
def test_unusual_value_that_works_is_not_refused(name, parameter, value):
    assert refusal(name, parameter, value, {"2.22"}) is None


@pytest.mark.parametrize(
    ("name", "parameter", "value", "kind"),
    [
        ("keras.layers.Dropout", "rate", 25, Kind.INT_ABOVE_ONE),
        ("keras.layers.Dropout", "rate", -0.2, Kind.FLOAT_NEGATIVE),
        (CONV, "kernel_size", (3, 3, 3), Kind.THREE_NUMBERS),
        (CONV, "kernel_size", 1.5, Kind.FLOAT),
        (CONV, "filters", 0, Kind.INT_ZERO),
        (DENSE, "units", "relu", Kind.STRING),
        (DENSE, "units", Kind.SYMBOLIC, Kind.SYMBOLIC),
        ("keras.Sequential", "layers[]", Kind.CLASS, Kind.CLASS),
        ("keras.Model.fit", "validation_split", 1, Kind.INT_ONE),
    ],
)
def test_kind_of_value_is_refused(name, parameter, value, kind):
    assert refusal(name, parameter, value).kind is kind


def test_refusal_tells_when_it_raises_and_whether_registering_helps():
    assert refusal(COMPILE, "optimizer", "adamm").stage is Stage.CALL
    assert refusal(COMPILE, "loss", "msee").stage is Stage.FIRST_USE
    assert refusal(DENSE, "activation", "rulu", KERAS2).is_extensible
    assert not refusal(CONV, "padding", "full").is_extensible


def test_another_argument_can_lift_a_refusal():
    assert refusal("keras.Model.fit", "validation_split", 1, others={"validation_data"}) is None
    assert contracts.refused_value("keras.Model.fit", "validation_split", 1, VERSIONS) is None


def test_numpy():
    # `float_` and `concat` are each in only one of the two NumPy versions.
    assert contracts.members("numpy") >= {"arange", "float_", "concat"}
    assert "arrange" not in contracts.members("numpy")
    assert {each.required for each in contracts.declared_signatures("numpy.expand_dims", VERSIONS)} == {("a", "axis")}
    assert "float32" in refusal("numpy.zeros", "dtype", "flaot32").candidates
    assert [refusal("numpy.zeros", "dtype", code) for code in ("f4", "U10", "<f4", "datetime64", "str")] == [None] * 5


@pytest.mark.parametrize("value", ["32", "1e-3", "nan", "", [], ["a"], (None, 3), {}])
def test_values_that_no_sample_stands_for_have_no_kind(value):
    assert kinds_of(value) == ()

"""The rules about calls and names, on real TensorFlow: each slip raises, and its mended form runs in silence."""

import re

import pytest
import tensorflow as tf
from support.linting import check_text
from support.programs import example, fixed, run

from tf_lint import Harm
from tf_lint.catalog.pages import all_pages

RULES = ["unmatched-argument", "invalid-value", "wrong-kind", "unknown-attribute", "undefined-name"]
PRELUDE = """\
import keras
import numpy as np
import tensorflow as tf
from keras import layers

x, y = np.ones((2, 3), "float32"), np.ones((2, 1), "float32")
inputs = keras.Input((3,))
model = keras.Model(inputs, layers.Dense(1)(inputs))
model.compile("sgd", "mse", run_eagerly=True)
batches = tf.data.Dataset.from_tensors((x, y))


class Block(layers.Layer):
    def __init__(self, width=2, **kwargs):
        super().__init__(**kwargs)
        self.width = width

    def call(self, x, training=None):
        return x


def head(units):
    return layers.Dense(units)


"""
SCORED = 'model.compile("sgd", {}, run_eagerly=True)\nmodel.evaluate(x, y, verbose=0)'
FED = "\nmodel.fit(feed, steps_per_epoch=1, verbose=0)"
GENERATOR = "def rows():\n    while True:\n        yield {}\nfeed = rows()" + FED
SEQUENCE = (
    "class Rows(keras.utils.Sequence):\n    def __len__(self):\n        return 1\n"
    "    def __getitem__(self, index):\n        return {}, y\nfeed = Rows()" + FED
)
STREAM = "def rows():\n    yield 1.0\ntf.data.Dataset.from_generator({}, output_signature=tf.TensorSpec(()))"
APPLIED = (
    "with tf.GradientTape() as tape:\n    loss = tf.reduce_sum(model(x))\n"
    "slopes = tape.gradient(loss, model.weights)\nkeras.optimizers.SGD().apply_gradients(zip({}))"
)
OWN_MODEL = "class Own(keras.Model):\n    def {}(self, rows, width):\n        super().__init__()\nOwn(2, 3)"
BOTH = "other = keras.Input((3,))\nkeras.Model([inputs, other], inputs + other)"
PAIR = "class Pair:\n    def __init__(self):\n        self.a = {}\n        self.b = 1\nPair()"
EXPORTED = 'model.export("out")\nloaded = tf.saved_model.load("out")\nloaded.{}(x)'
# By rule and message: code with a gap, what makes it raise, what mends it, and whether the fix finds that.
SLIPS = {
    "unmatched-argument": [
        ("unknown", "layers.Dense(2, {}='relu')", "activaton", "activation", True),
        ("unknown", "model.fit(x, y, {}=1, verbose=0)", "epoch", "epochs", True),
        ("unknown", "Block(2, {}='block')", "nmae", "name", True),
        ("unknown", "Block()(x, {}=True)", "trainig", "training", True),
        ("unknown", "np.mean(x, {}=0)", "axsi", "axis", True),
        ("unknown", "head({}=2)", "unit", "units", True),
        ("unknown", "model(x, {}=True)", "traniing", "training", True),
        ("no-init", OWN_MODEL, "__initt__", "__init__", False),
        ("doubled", "layers.Dense({}units=2)", "2, ", "", False),
        ("surplus", "layers.Reshape({})", "1, 3", "(1, 3)", False),
        ("surplus", "layers.Add()({})", "inputs, inputs", "[inputs, inputs]", False),
        ("missing", "layers.Dense({})", "", "2", False),
        ("missing", "model({})", "", "x", False),
        ("missing", "model.fit({}verbose=0)", "", "x, y, ", False),
        ("missing", "keras.Input({})", "", "(2,)", False),
        ("missing", "keras.Model(inputs{})", "", ", layers.ReLU()(inputs)", False),
        ("missing", "keras.losses.Huber()(y{})", "", ", y", False),
        ("missing", "keras.metrics.BinaryAccuracy()(y{})", "", ", y", False),
    ],
    "invalid-value": [
        ("string", "layers.Dense(2, activation={})", "'Softmax'", "'softmax'", True),
        ("string", SCORED, "'mean_square_error'", "'mean_squared_error'", True),
        ("string", "x.astype({})", "'flaot32'", "'float32'", True),
        ("choice", "layers.Conv2D(2, 3, padding={})", "'full'", "'same'", False),
        ("range", "layers.Dropout({})", "-0.2", "0.2", False),
        ("range", "np.random.binomial(1, {})", "-0.3", "0.3", False),
        ("string", "tf.argsort(x, direction={})", "'DESCNEDING'", "'DESCENDING'", True),
        ("percent", "layers.Dropout({})", "25", "0.25", True),
        ("float", "keras.optimizers.SGD({})", "1", "1.0", True),
        ("whole", "layers.MaxPooling1D(4 {} 2)", "/", "//", False),
        ("length", "layers.Conv2D(2, {})", "(3, 3, 3)", "(3, 3)", False),
    ],
    "wrong-kind": [
        ("read-only", "model.{} = False", "trainable_weights", "trainable", False),
        ("several", "float({})", "x[0]", "x[0, 0]", False),
        ("class", "keras.Sequential([layers.Flatten{}])", "", "()", True),
        ("function", "keras.Sequential([head{}])", "", "(2)", False),
        ("tensor", "layers.Flatten{}(inputs)", "", "()", False),
        ("object", "model.compile({}keras.losses.Huber())", "", "'sgd', ", False),
        ("literal", "layers.Conv2D(2, 3, {}'relu')", "", "activation=", False),
        ("list", SCORED.format("'mse', metrics={}"), "'mae'", "['mae']", True),
        ("swapped", "model.compile({})\nmodel.evaluate(x, y, verbose=0)", "'mse', 'sgd'", "'sgd', 'mse'", False),
        ("swapped", APPLIED, "model.weights, slopes", "slopes, model.weights", False),
        ("swapped", "tf.cast({})", "tf.int32, x", "x, tf.int32", False),
        ("list", SCORED.format("'mse', metrics={}"), "keras.metrics.AUC()", "[keras.metrics.AUC()]", True),
        ("positional", "layers.SimpleRNN(1)(x[None], {}True)", "", "training=", True),
        ("literal", "layers.Reshape({})", "3", "(3,)", False),
        ("name", "tf.data.Dataset.from_tensor_slices({})", "x, y", "(x, y)", False),
        ("name", "keras.Model(inputs, {})", "inputs + 1, inputs + 2", "[inputs + 1, inputs + 2]", False),
        ("list", "keras.Sequential({})", "layers.ReLU()", "[layers.ReLU()]", True),
        ("uncalled", "class Own:\n    def __init__(self):\n        super{}.__init__()\nOwn()", "", "()", False),
        ("uncalled", "model.fit(x, y.copy{}, verbose=0)", "", "()", False),
        ("uncalled", "stack = keras.Sequential{}\nstack.add(head(2))", "", "()", False),
        ("uncalled", "with tf.GradientTape{}:\n    pass", "", "()", False),
        ("uncalled", "x.sum{} / 2", "", "()", False),
        ("mixed", BOTH + "([tf.ones((2, 3)), {}])", "x", "tf.constant(x)", False),
        ("unapplied", "layers.Dense(2)(layers.Flatten(){})", "", "(inputs)", False),
        ("unapplied", "keras.Model(inputs, layers.Dense(2){})", "", "(inputs)", False),
        ("stray", "model.predict({}, verbose=0)", "model", "x", False),
        ("no-items", "{}[0]", "model", "x", False),
        ("no-number", "{} / 2", "model", "x", False),
        ("operands", "model.weights + model.{}", "trainable", "weights", False),
        ("stray", "np.random.randn(2, len(x) {} 2)", "/", "//", False),
        ("stray", "x[: len(x) {} 2]", "/", "//", False),
        ("stray", "keras.optimizers.Adam({})", "'1e-3'", "1e-3", False),
        ("stray", "tf.random.truncated_normal({})", "2", "[2]", False),
        ("stray", "keras.Input((3,), {}'rows')", "", "name=", False),
        ("stray", "keras.Sequential([layers.Dense(1, input_shape={})])", "x.shape[1]", "x.shape[1:]", False),
        ("positional", "model(x, {}False)", "", "training=", True),
        ("unchangeable", "model(x){}[0] = 1", "", ".numpy()", False),
        ("stray", "np.eye(2, {}np.float32)", "", "dtype=", False),
        ("stray", "layers.Add()([model(x), {}])", "1", "model(x)", False),
        ("stray", "model.train_on_batch({})", "batches", "x, y", False),
        ("no-function", "{}(x)", "y", "model", False),
        ("no-return", "def build():\n    {}keras.Sequential()\nbuild().add(layers.ReLU())", "", "return ", False),
        ("in-place", "model{}.predict(x, verbose=0)", ".compile()", "", False),
        ("unlisted", "tf.concat({}, 1)", "x, x", "[x, x]", False),
        ("mode", "import pickle\nwith open('a', '{}') as file:\n    pickle.dump(1, file)", "w", "wb", False),
        ("called", STREAM, "rows()", "rows", False),
        ("positional", "Block()(x, {}True)", "", "training=", True),
        ("positional", "layers.Dropout(0.5)(x, {}True)", "", "training=", True),
        ("batches", GENERATOR, "[x, y]", "x, y", False),
        ("batches", SEQUENCE, "[x]", "x", False),
        ("split", "model.fit(batches, {}, verbose=0)", "validation_split=0.5", "validation_data=batches", False),
        ("labels", "model.fit(batches, {}1, verbose=0)", "", "epochs=", False),
    ],
    "unknown-attribute": [
        ("default", "layers.{}(2)", "Dence", "Dense", True),
        ("default", "from keras.layers import {}", "Dence", "Dense", True),
        ("default", "model.fit(x, y, verbose=0).{}", "histroy", "history", True),
        ("default", "batches.{}(2)", "bacth", "batch", True),
        ("default", "np.{}(3)", "arrange", "arange", True),
        ("default", "tf.ones(2).{}()", "nmupy", "numpy", True),
        ("default", "Block().{}", "widht", "width", True),
        ("default", "class Config:\n    rate = 1\nConfig.{}", "epochs", "rate", False),
        ("early", PAIR, "self.b", "1", False),
        ("array-method", "tf.ones((2, 3)){}.argmax(1)", "", ".numpy()", False),
        ("saved-model", EXPORTED, "predict", "serve", False),
    ],
    "undefined-name": [
        ("default", "{}.summary()", "modle", "model", True),
        ("unimported", "{}Flatten()", "", "layers.", True),
        ("early", "{}total += 1", "", "total = 0\n", False),
    ],
}
CASES = [pytest.param(rule, *slip, id=f"{rule}-{slip[0]}") for rule, slips in SLIPS.items() for slip in slips]


@pytest.mark.parametrize(("rule", "message", "code", "wrong", "right", "is_fixed"), CASES)
def test_a_slip_is_reported_and_raises_and_its_mended_form_does_neither(rule, message, code, wrong, right, is_fixed):
    bad, good = (PRELUDE + code.format(part) + "\n" for part in (wrong, right))
    [finding] = check_text(bad, RULES)
    longest_words = max(re.split(r"\{\w+\}", all_pages()[rule].messages[message].problem["en"]), key=len)
    assert (finding.name, finding.harm) == (rule, Harm.RAISES)
    assert longest_words in finding.problem
    with pytest.raises((TypeError, ValueError, AttributeError, ImportError, NameError, KeyError, tf.errors.OpError)):
        run(bad)
    assert check_text(good, RULES) == []
    run(good)
    assert (fixed(bad, rule, unsafe=True) == good) if is_fixed else finding.fix is None


def test_a_split_in_percent_trains_on_nothing():
    text = f"{PRELUDE}model.fit(x, y, validation_split=20, verbose=0)\n"
    [finding] = check_text(text, RULES)
    assert finding.harm is Harm.WRONG_RESULT
    assert run(text)["model"].optimizer.iterations == 0


def test_every_message_is_proved():
    proved = {(rule, slip[0]) for rule, slips in SLIPS.items() for slip in slips} | {("invalid-value", "split")}
    assert proved == {(rule, message) for rule in RULES for message in all_pages()[rule].messages}


@pytest.mark.parametrize("rule", RULES)
def test_the_bad_example_raises_and_the_good_one_runs(rule):
    with pytest.raises((TypeError, ValueError, AttributeError, NameError)):
        run(example(rule, "Bad"))
    run(example(rule, "Good"))


@pytest.mark.parametrize(
    "code",
    [
        "layers.MultiHeadAttention(1, 1)(query=x[None], value=x[None])",
        "model.compile('sgd', 'no_such_loss')",
        "model.fit(batches, validation_split=0.5, validation_data=batches, verbose=0)",
        SEQUENCE.replace("{}, y", "[x, y]"),
        "layers.Conv2D(2, 3, padding='SAME')",
        "layers.Dense(2, kernel_initializer=keras.initializers.Zeros)",
    ],
)
def test_what_looks_wrong_but_runs_is_not_reported(code):
    assert check_text(f"{PRELUDE}{code}\n", RULES) == []
    run(f"{PRELUDE}{code}\n")

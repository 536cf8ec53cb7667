"""The rules about state, order and names that must agree, on real TensorFlow."""

import re
from pkgutil import resolve_name

import keras
import numpy as np
import pytest
import tensorflow as tf
from support.linting import check_text
from support.programs import example, fixed, run

from tf_lint import Harm
from tf_lint.catalog.pages import all_pages
from tf_lint.library.gradients import FLAT_OPS
from tf_lint.library.readiness import TRANSFORMERS
from tf_lint.library.table import canonical

PRELUDE = """\
import keras
import numpy as np
import tensorflow as tf
from keras import layers

x, y = np.ones((2, 3), "float32"), np.ones((2, 1), "float32")
model = keras.Sequential([keras.Input((3,)), layers.Dense(1, name="head")])
"""
COMPILE = 'model.compile("sgd", "mse", metrics=["mae"], run_eagerly=True)\n'
FIT = COMPILE + "history = model.fit(x, y)\n"
TWO = """\
a, b = keras.Input((3,), name="left"), keras.Input((3,), name="right")
model = keras.Model([a, b], [layers.Dense(1, name="price")(a), layers.Dense(1, name="size")(b)])
"""
BOTH = TWO + 'model.compile("sgd", ["mse", "mse"], run_eagerly=True)\n'
COMPILED_WITH = TWO + 'model.compile("sgd", {}, run_eagerly=True)\nmodel.evaluate([x, x], [y, y])'
SUBCLASS = """\
class Net(keras.Model):
    def __init__(self):
        super().__init__()
        self.dense = layers.Dense(1)

    def call(self, x):
        return self.dense(x)
"""
OWN_STEP = (
    SUBCLASS + "\n    def train_step(self, data):\n        return dict(size=tf.reduce_sum(self(data[0])))\n{}\n"
    'net = Net()\nnet.compile("sgd", run_eagerly=True)\nnet.fit(x, y, validation_data=(x, y))'
)
HOOK = (
    "class Watch(keras.callbacks.Callback):\n    def %s(self, step, logs=None):\n        print({})\n"
    f"{COMPILE}model.fit(x, y, validation_data=(x, y), callbacks=[Watch()])"
)
LITE = """\
double = tf.function(lambda v: v * 2 + 1).get_concrete_function(tf.TensorSpec((2, 3)))
lite = tf.lite.Interpreter(model_content=tf.lite.TFLiteConverter.from_concrete_functions([double]).convert())
"""
CHECKPOINT = 'best = keras.callbacks.ModelCheckpoint("best.weights.h5", save_weights_only=True)\n' + COMPILE
SAVE, LOAD = 'model.save_weights("best.weights.h5")\n', 'model.load_weights("best.weights.h5")\n'
TAPE = (
    "for features, labels in tf.data.Dataset.from_tensors((x, y)):\n    with tf.GradientTape() as tape:\n"
    "        output = model(features)\n        loss = tf.reduce_sum({})\n"
    "    grads = tape.gradient(loss, model.trainable_weights)\n"
    "    keras.optimizers.SGD().apply_gradients(zip(grads, model.trainable_weights))"
)
LOSS = 'def error(y_true, y_pred):\n    return {}\nmodel.compile("sgd", error, run_eagerly=True)\nmodel.fit(x, y)'
OPTIMIZED = "converter.optimizations = [tf.lite.Optimize.DEFAULT]\n"
SAMPLED = "converter.representative_dataset = lambda: [[x]]\n"
QUANTIZED = (
    'model.export("out")\nconverter = tf.lite.TFLiteConverter.from_saved_model("out")\n'
    "converter.inference_input_type = tf.int8\n{}converter.convert()"
)
PAIRS = "pairs = tf.data.Dataset.from_tensor_slices((x, y))\n"
RECORDS = """\
number = tf.train.Feature(int64_list=tf.train.Int64List(value=[1]))
with tf.io.TFRecordWriter("rows.tfrecord") as writer:
    writer.write(tf.train.Example(features=tf.train.Features(feature={{"label": number}})).SerializeToString())
for record in tf.data.TFRecordDataset("rows.tfrecord"):
    tf.io.parse_single_example(record, {{"%s": tf.io.FixedLenFeature([], %s)}})
"""
RELOAD = 'model.add({})\nmodel.save("model.keras")\nkeras.models.load_model("model.keras"%s)(x)'

# By rule and message: code with a gap, the slip, and what mends it.
SLIPS = {
    "not-ready": [
        ("empty", "keras.Sequential([{}])(x)", "", "layers.Dense(1)"),
        ("no-file", 'np.savetxt("features.csv", x)\nnp.loadtxt("{}.csv")', "faetures", "features"),
        (
            "no-data",
            "rows = []\nfor row in x:\n    {}\ndata = np.array(rows)\nassert len(data)",
            "print(row)",
            "rows.append(row)",
        ),
        ("uncompiled", "{}model.fit(x, y)", "", COMPILE),
        ("uncompiled", '{}model.save("a.keras")\nkeras.models.load_model("a.keras").evaluate(x, y)', "", COMPILE),
        ("lossless", 'model.compile("sgd", {}run_eagerly=True)\nmodel.fit(x, y)', "", '"mse", '),
        ("test-step", OWN_STEP, "", "    def test_step(self, data):\n        return self.train_step(data)"),
        (
            "optimizer",
            "sgd = keras.optimizers.SGD()\nfor _ in range(2):\n    net = keras.Sequential([layers.Dense(1)])\n"
            '    net.compile({}, "mse", run_eagerly=True)\n    net.fit(x, y)',
            "sgd",
            "keras.optimizers.SGD()",
        ),
        ("unbuilt", SUBCLASS + SAVE + "net = Net()\n{}net.count_params()", "", "net(x)\n"),
        (
            "unbuilt",
            SAVE + 'keras.Sequential([{}layers.Dense(1)]).load_weights("best.weights.h5")',
            "",
            "keras.Input((3,)), ",
        ),
        (
            "unbuilt",
            "keras.Sequential([{}layers.Dense(1)]).set_weights(model.get_weights())",
            "",
            "keras.Input((3,)), ",
        ),
        ("unbuilt", "net = keras.Sequential([{}layers.Dense(1)])\nnet.layers[0].output", "", "keras.Input((3,)), "),
        (
            "saved-unbuilt",
            'keras.Sequential([{}layers.Dense(1)]).save_weights("a.weights.h5")',
            "",
            "keras.Input((3,)), ",
        ),
        ("unwired", "model(x)\nmodel.{}", "output", "outputs[0]"),
        ("unwired-subclass", SUBCLASS + "net = Net()\nnet({})\nnet.output", "x", "keras.Input((3,))"),
        ("unfitted-model", COMPILE + "{}model.history", "", "model.fit(x, y)\n"),
        ("no-optimizer", "{}model.optimizer", "", COMPILE),
        (
            "unfitted",
            "from sklearn.preprocessing import StandardScaler\nStandardScaler().{}(x)",
            "transform",
            "fit_transform",
        ),
        ("unadapted", 'words = layers.TextVectorization()\n{}words(["a b"])', "", 'words.adapt(["a b"])\n'),
        ("unnormalized", "norm = layers.Normalization()\n{}assert not norm(x).numpy().any()", "", "norm.adapt(x)\n"),
        ("unallocated", LITE + "{}lite.set_tensor(0, x)", "", "lite.allocate_tensors()\n"),
        (
            "resized",
            LITE + "lite.allocate_tensors()\nlite.resize_tensor_input(0, (4, 3))\n{}lite.invoke()",
            "",
            "lite.allocate_tensors()\n",
        ),
        (
            "uninvoked",
            LITE + "lite.allocate_tensors()\nlite.set_tensor(0, x * 1234)\n{}"
            'assert (lite.get_tensor(lite.get_output_details()[0]["index"]) == 2469).all()',
            "",
            "lite.invoke()\n",
        ),
        ("uncalibrated", QUANTIZED, OPTIMIZED, OPTIMIZED + SAMPLED),
        ("uncalibrated", QUANTIZED, SAMPLED, OPTIMIZED + SAMPLED),
        ("unfilled", "rows = []\nfor row in x:\n    {}\nrows = np.stack(rows)", "pass", "rows.append(row)"),
        (
            "lost",
            'import os\nos.makedirs("texts/good")\nnp.savetxt("texts/good/a.txt", x)\n'
            'keras.utils.text_dataset_from_directory("texts"){}.class_names',
            ".cache()",
            "",
        ),
        ("idle-checkpoint", CHECKPOINT + "model.fit(x, y{})\n" + LOAD, "", ", callbacks=[best]"),
        ("untrained-checkpoint", CHECKPOINT + "{}" + LOAD, "", "model.fit(x, y, callbacks=[best])\n"),
        ("written-later", FIT + "{}", LOAD + SAVE, SAVE + LOAD),
        ("read-early", "{}", "np.load('a.npy')\nnp.save('a.npy', x)", "np.save('a.npy', x)\nnp.load('a.npy')"),
        ("other-path", FIT + SAVE + 'model.load_weights("{}.weights.h5")', "bset", "best"),
        ("never-written", FIT + "{}" + LOAD, "", SAVE),
        ("never-written", FIT + '{}keras.models.load_model("a.keras")', "", 'model.save("a.keras")\n'),
    ],
    "unknown-key": [
        ("column", 'import pandas as pd\npd.DataFrame({{"price": [1], "size": [2]}})["{}"]', "weight", "price"),
        ("feature", RECORDS % ("{}", "tf.int64"), "target", "label"),
        ("feature-kind", RECORDS % ("label", "{}"), "tf.float32", "tf.int64"),
        ("no-epochs", COMPILE + 'model.fit(x, y, epochs={}).history["loss"]', "0", "1"),
        ("history", FIT + 'history.history["{}"]', "MAE", "mae"),
        ("logs", HOOK % "on_epoch_end", 'logs["val_mse"]', 'logs["val_mae"]'),
        ("logs", HOOK % "on_epoch_end", 'logs.get("acc") > 0.9', 'logs.get("mae") > 0.9'),
        (
            "logs",
            COMPILE + "watch = keras.callbacks.LambdaCallback(on_epoch_end=lambda epoch, logs: logs[{!r}])\n"
            "model.fit(x, y, callbacks=[watch])",
            "mse",
            "mae",
        ),
        ("batch-logs", HOOK % "on_train_batch_end", 'logs["val_mae"]', 'logs["mae"]'),
        ("unvalidated", COMPILE + 'model.fit(x, y{}).history["val_loss"]', "", ", validation_split=0.5"),
        ("not-a-dict", FIT + '{}["loss"]', "history", "history.history"),
        ("scores", COMPILE + 'model.evaluate(x, y, return_dict=True)["{}"]', "mse", "mae"),
        ("not-returned", COMPILE + 'model.evaluate(x, y{})["mae"]', "", ", return_dict=True"),
        ("layer", 'model.get_layer("{}")', "haed", "head"),
        ("input", TWO + "model(dict(left=x, {}=x))", "rihgt", "right"),
        ("labels", BOTH + "model.evaluate([x, x], dict(price=y, {}=y))", "sise", "size"),
        ("output", COMPILED_WITH, 'dict(price="mse", sise="mse")', 'dict(price="mse", size="mse")'),
        ("output", COMPILED_WITH, '"mse", metrics=dict(sise=["mae"])', '"mse", metrics=dict(size=["mae"])'),
        ("partial", COMPILED_WITH, 'dict(price="mse")', 'dict(price="mse", size="mse")'),
        ("entry", 'for row in tf.data.Dataset.from_tensors(dict(image=x)):\n    row["{}"]', "picture", "image"),
        ("entry", LITE + 'lite.get_input_details()[0]["{}"]', "indx", "index"),
        (
            "entry",
            'tf.io.parse_single_example(b"", dict(label=tf.io.FixedLenFeature([], tf.int64, 0)))["{}"]',
            "target",
            "label",
        ),
    ],
    "wrong-count": [
        ("scores", COMPILE + "{} = model.evaluate(x, y)", "a, b, c", "a, b"),
        ("scores", COMPILE + "model.train_on_batch(x, y)[{}]", "2", "1"),
        ("history", COMPILE + "a, b = model.{}(x, y)", "fit", "evaluate"),
        ("states", "{} = layers.LSTM(2, return_state=True)(keras.Input((2, 3)))", "a, b", "a, b, c"),
        ("states", "a, b = layers.GRU(2{})(keras.Input((2, 3)))", "", ", return_state=True"),
        ("outputs", TWO + "{} = model([x, x])", "p, q, r", "p, q"),
        ("element", PAIRS + "for {} in pairs.batch(2):\n    pass", "a, b, c", "a, b"),
        ("parameters", PAIRS + "pairs.map(lambda {}: a)", "a", "a, b"),
        ("epochs", COMPILE + "model.fit(x, y, epochs=2).history['loss'][{}]", "2", "1"),
        ("layers", "model.layers[{}]", "1", "0"),
        ("pairs", "keras.optimizers.SGD().apply_gradients(zip({}model.weights))", "", "model.get_weights(), "),
        ("shape", "{} = keras.Input((3,)).shape", "a, b, c", "a, b"),
        ("fields", "'{{}} {{}}'.format({})", "1", "1, 2"),
        ("fields", "'%d %d' % {}", "len(x)", "x.shape"),
        ("rows", "low, high{} = np.ones((2, 3))", ", middle", ""),
        (
            "stacked",
            "keras.Sequential([keras.Input((5, 3)), {}])",
            "layers.GRUCell(2)",
            "layers.RNN(layers.GRUCell(2))",
        ),
        ("letters", "for name, size in dict(width=2){}:\n    pass", "", ".items()"),
        ("tuple", "def load():\n    return x, y\n{} = load()", "a, b, c", "a, b"),
        ("inputs", BOTH + "model.evaluate({}, [y, y])", "[tf.ones((2, 3))]", "[x, x]"),
        ("labels", BOTH + "model.evaluate([x, x], {})", "[tf.ones((2, 1))]", "[y, y]"),
        ("per-output", COMPILED_WITH, '"mse", metrics=["mae"]', '"mse", metrics=["mae", "mae"]'),
    ],
    "missing-gradient": [
        ("default", LOSS, 'y_true - tf.cast(y_pred > 0.5, "float32")', "y_true - y_pred"),
        ("default", TAPE, "tf.round(output) - labels", "output + tf.stop_gradient(tf.round(output) - output)"),
        ("unrelated", LOSS, "tf.square(y_true - y_true)", "tf.square(y_true - y_pred)"),
        ("unrelated", TAPE, "features - labels", "output - labels"),
        ("loss", TAPE.replace("{}", "output").replace("zip(grads", "zip({}"), "loss", "grads"),
        (
            "unwatched",
            "image = tf.constant(x)\nwith tf.GradientTape() as tape:\n{}    score = model(image)\n"
            "tf.sign(tape.gradient(score, image))",
            "",
            "    tape.watch(image)\n",
        ),
    ],
    "disconnected-model": [
        ("data", "a = keras.Input((3,))\nkeras.Model(a, layers.Dense(1)({}))(x)", "x", "a"),
        ("data-input", "a = keras.Input((3,))\nkeras.Model({}, layers.Dense(1)(a))", "x", "a"),
        ("default", "a, b = keras.Input((3,)), keras.Input((3,))\nkeras.Model(a, layers.Dense(1)({}))(x)", "b", "a"),
        ("swapped", "a = keras.Input((3,))\nb = layers.Dense(3)(a)\nkeras.Model({})(x)", "b, a", "a, b"),
        (
            "overwritten",
            "a = start = keras.Input((3,))\na = layers.Dense(3)(a)\n"
            "head = layers.Dense(1)\nassert not np.allclose(keras.Model({}, head(a))(x), head(x))",
            "a",
            "start",
        ),
        (
            "late-input",
            "keras.Sequential([{}])(x)",
            "layers.Dense(1), keras.Input((3,))",
            "keras.Input((3,)), layers.Dense(1)",
        ),
    ],
    "unloadable-lambda": [
        ("default", RELOAD % "", "layers.Lambda(lambda v: v * 2)", "layers.Rescaling(2)"),
        (
            "global",
            RELOAD % ", safe_mode=False",
            "layers.Lambda(lambda v: tf.abs(v))",
            "layers.Lambda(lambda v: v * 2)",
        ),
    ],
    "static-batch-size": [
        (
            "default",
            "a = keras.Input((3,))\nkeras.Model(a, layers.Lambda(lambda v: tf.reshape(v, ({}[0], 3)))(a))",
            "v.shape",
            "tf.shape(v)",
        ),
    ],
}
RULES = list(SLIPS)
CASES = [pytest.param(rule, *slip, id=f"{rule}-{slip[0]}") for rule, slips in SLIPS.items() for slip in slips]
# Keras 3.0 lets these pass, as their messages say.
REFUSED_SINCE = ("saved-unbuilt", "labels", "partial")
# A slip that does not raise by itself ends in an `assert` on its result.
FAILURES = (
    AssertionError, AttributeError, LookupError, NameError, OSError, RuntimeError, TypeError, ValueError,
    tf.errors.OpError,
)  # fmt: skip


@pytest.mark.parametrize(("rule", "message", "code", "wrong", "right"), CASES)
def test_a_slip_is_reported_and_fails_and_its_mended_form_does_neither(rule, message, code, wrong, right):
    bad, good = (PRELUDE + code.format(part) + "\n" for part in (wrong, right))
    [finding] = check_text(bad, RULES)
    longest_words = max(re.split(r"\{\w+\}", all_pages()[rule].messages[message].problem["en"]), key=len)
    assert finding.name == rule
    assert longest_words in finding.problem
    assert check_text(good, RULES) == []
    if message in REFUSED_SINCE and keras.__version__.startswith("3.0."):
        assert finding.harm is not Harm.RAISES
        run(bad)
    else:
        with pytest.raises(FAILURES) as failure:
            run(bad)
        assert finding.harm is not Harm.RAISES or failure.type is not AssertionError
    run(good)


def test_every_message_is_proved():
    proved = {(rule, slip[0]) for rule, slips in SLIPS.items() for slip in slips}
    assert proved == {(rule, message) for rule in RULES for message in all_pages()[rule].messages}


@pytest.mark.parametrize("rule", RULES)
def test_the_bad_example_raises_and_the_good_one_runs(rule):
    with pytest.raises(FAILURES):
        run(example(rule, "Bad"))
    run(example(rule, "Good"))


def test_the_fix_writes_the_key_that_is_logged():
    assert fixed(example("unknown-key", "Bad"), "unknown-key", unsafe=True) == example("unknown-key", "Good")


def test_the_fix_gives_a_sequential_its_output():
    run(fixed(PRELUDE + "keras.Model(model.inputs, model.output)(x)\n", "not-ready", unsafe=True))


def test_every_key_that_keras_logs_is_accepted():
    metrics = '["AUC", "MAE", "acc", keras.metrics.LogCoshError(), keras.metrics.hinge, keras.metrics.FBetaScore()]'
    text = (
        f'{PRELUDE}model.compile("sgd", "mse", metrics={metrics}, weighted_metrics=["acc"], run_eagerly=True)\n'
        "history = model.fit(x, y, validation_data=(x, y), callbacks=[keras.callbacks.ReduceLROnPlateau()])\n"
    )
    lookups = "".join(f"history.history[{key!r}]\n" for key in (*run(text)["history"].history, "absent"))
    [finding] = check_text(text + lookups, RULES)
    assert "absent" in finding.problem


def test_no_gradient_flows_through_a_flat_op():
    variable = tf.Variable(np.ones((2, 2), "float32"))
    for name in FLAT_OPS:
        op = getattr(tf.math, name, None) or getattr(tf, name)
        with tf.GradientTape() as tape:
            result = tf.cast(op(*[variable * 2] * (2 if re.search("equal|greater|less", name) else 1)), "float32")
        assert tape.gradient(result, variable) is None, name


def test_a_layer_is_known_by_the_class_name_that_keras_makes_its_names_from():
    for name, cls in vars(keras.layers).items():
        if isinstance(cls, type):
            assert canonical(f"keras.layers.{name}").rpartition(".")[2] == cls.__name__


@pytest.mark.parametrize("name", TRANSFORMERS)
def test_a_transformer_refuses_to_work_until_it_is_fitted(name):
    with pytest.raises(ValueError, match="not fitted"):
        resolve_name(name)().transform([[1]])

"""Makes small projects whose files have much to fix, and observe each other in a random mix of ways."""

_SETTINGS = """\
import os

LEARNING_RATE = {rate}
BATCH_SIZE = {batch}
{effect}
"""

_BLOCKS = """\
import os

import keras

WIDTH = int(os.environ.get("GENERATED_WIDTH", 2))
{constant}


class Scale(keras.layers.Layer):
    def __init__(self, factor, **kwargs):
        super().__init__(**kwargs)
        self.factor = factor

    def call(self, x):
        return keras.layers.{inner}(x) * self.factor


def build(scale):
    return keras.Sequential([keras.Input((1,)), keras.layers.Dense(WIDTH), scale, keras.layers.ReLU()])


def optimizer():
    return keras.optimizers.SGD(0.01)
"""

_FEED = """\
import tensorflow as tf


def load():
    data = tf.data.Dataset.range(12).map(lambda n: tf.cast([n], "float32") / 12)
    return data{steps}.batch(3)


def show(model, data):
    print(getattr(data, "title", None), model.predict(data, verbose=0).sum().round(4))
"""

_MAIN = """\
{imports}
import keras

keras.utils.set_random_seed(0)
{subclass}
{override}
model = {blocks}build({layer})
data = {feed}load()
{tag}
for batch in data:
    print(model(batch).numpy().sum().round(4), [round(float(loss), 4) for loss in model.losses])
{show}
print([layer.name for layer in model.layers])
print(round(float({blocks}optimizer().learning_rate.numpy()), 4), {settings}LEARNING_RATE, {settings}BATCH_SIZE)
{rebuild}
"""

_SUBCLASS = """
class Double({blocks}Scale):
    def __init__(self, **kwargs):
        super().__init__(2.0, **kwargs)
"""


def generate(random):
    """Returns the text of each file by its name. The project starts at `main.py`."""
    choose = random.choice
    imports, prefixes = [], {}
    for module in ("settings", "blocks", "feed"):
        statement, prefixes[module] = choose(
            [
                (f"import {module}", f"{module}."),
                (f"import {module} as my_{module}", f"my_{module}."),
                (f"from {module} import *", ""),
                (f"from {module}_hub import *", ""),
            ]
        )
        imports.append(statement)
    has_subclass = choose([False, True])
    main = _MAIN.format(
        imports="\n".join(imports),
        subclass=_SUBCLASS.format(**prefixes) if has_subclass else "",
        override=choose(["", "import blocks\nblocks.LEARNING_RATE = 0.5"]),
        layer="Double()" if has_subclass else f"{prefixes['blocks']}Scale(3.0)",
        tag=choose(["", "data.title = 'numbers'"]),
        show=choose(["", f"{prefixes['feed']}show(model, data)"]),
        rebuild="print(Double.from_config(Double().get_config()).factor)" if has_subclass else "",
        **prefixes,
    )
    return {
        "main.py": main,
        "settings.py": _SETTINGS.format(
            rate=choose([0.1, 0.01]), batch=choose([3, 4]), effect=choose(["", "os.environ['GENERATED_WIDTH'] = '3'"])
        ),
        "blocks.py": _BLOCKS.format(
            constant=choose(["", "LEARNING_RATE = 0.01"]),
            inner=choose(["ReLU()", "Activation('tanh')", "ActivityRegularization(l1=0.5)"]),
        ),
        "feed.py": _FEED.format(steps=choose(["", ".shuffle(12)", ".cache()"])),
        **{f"{module}_hub.py": f"from {module} import *\n" for module in prefixes},
    }

"""Every guess from a name, each with its reason."""

import re

from tf_lint.library import table
from tf_lint.library.libraries import FOREIGN_ROOTS
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name, string_of
from tf_lint.syntax.tree import walk
from tf_lint.trace.events import Call, Event
from tf_lint.trace.lineage import root_symbol
from tf_lint.trace.paths import is_probed, is_version_tested, tests_an_import
from tf_lint.trace.values import Member, Parameter, Value

_OBJECT_NAME = re.compile(
    r"(^|_)(activation|backbone|cells?|columns|config|constraint|decoder|discriminator|embeddings|encoder|fn|func|function"
    r"|generator|init|initializer|layers?|loss|matrix|metrics?|model|net|network|optimizer|regularizer|schedule"
    r"|tensor|tokenizer|weights)$"
)


def names_an_object(parameter: str) -> bool:
    """Returns whether such an argument is mostly an object. With no caller in sight, this only withholds a fix."""
    return bool(_OBJECT_NAME.search(parameter)) and not parameter.startswith(("n_", "num_", "nb_", "d_", "use_"))


def names_a_complaint(function: str) -> bool:
    """Returns whether such a function only warns or logs. Each project has its own, often from an unknown library."""
    return bool(re.search(r"warn|deprecat|^(print|log|debug|info|error|critical|exception)$", function, re.IGNORECASE))


def training_flags(arguments: dict[str, Value]) -> list[Value]:
    """Returns the arguments that say whether a model is training. Unlike a debugging flag, each is true at times."""
    return [value for name, value in arguments.items() if "training" in name]


def speaks_of_tracing(*words: str) -> bool:
    """Whether a name or a message is about tracing. Counting and timing traces is a proper job for frozen state."""
    return any(re.search("trac(e|ing)", word, re.IGNORECASE) for word in words)


def is_epsilon(value: Value) -> bool:
    """Whether a setting of unknown value is a small positive number. Only its name tells it from a second tensor."""
    return isinstance(value, Parameter | Member) and any(word in value.name.lower() for word in ("eps", "smooth"))


def is_version_guarded(*visits: Event) -> bool:
    """Whether code may run only on a version that has what it uses. A flag such as `IS_TF1` is often set elsewhere."""
    versions = r"version|legacy|tf_?v?[12]|keras_?v?[23]|py(thon)?_?[23]|TYPE_CHECKING"
    # Keras has other signatures on other backends.
    features = r"hasattr|^callable$|find_spec|\.signature$|keras\.(backend|config)\.backend$"
    words = re.compile(f"{versions}|{features}", re.IGNORECASE)
    return any(is_probed(each) or is_version_tested(each, words) or tests_an_import(each) for each in visits)


def sounds_like_seeding(call: Call) -> bool:
    """Whether an unknown function is named like `seed_everything`. It cannot be seen into, so its word is taken."""
    root = root_symbol(call.callee)
    if call.body or (root and (root.root in FOREIGN_ROOTS or root.root in table.ROOTS)):
        return False
    # `seed` alone is a generator's or an environment's own.
    return bool(re.search(r"(?i).seed|seed.|determinis|reproduc", last_name(call.node.function)))


def names_a_seed(name: str) -> bool:
    """Whether a number is named as the whole program's seed. A `noise_seed` or `num_seeds` is something else."""
    return bool(
        re.fullmatch(
            r"(?i)_?(?:(?:random|rand|rng|global|default|manual|my|tf)_?)?seed(?:_val(?:ue)?)?|random_state", name
        )
    )


def counts_epochs(variable: str) -> bool:
    """Whether a loop variable is named for epochs. Nothing else tells `range(10)` epochs from ten steps or folds."""
    return "epoch" in variable.lower()


_WEIGHT_USE = re.compile(
    r"weights|variables|[Gg]radient|optimizers|^(compile|count_params|export|summary)$|^(fit|save|train_)"
)


def names_a_use_of_weights(name: str) -> bool:
    """Returns whether such an attribute may train, save or list weights. Its object is often unknown."""
    return bool(_WEIGHT_USE.search(name))


def sounds_like_shuffling(function: str) -> bool:
    """Whether a function's name says that it shuffles. Any library may shuffle, and this only keeps a rule silent."""
    return re.search(r"shuffle|permutation|sample|choice|train_test_split", function) is not None


def sounds_held_out(*code: nodes.Node, function: str = "") -> bool:
    """Whether the names and strings in some code speak of held-out data, and not of training.

    A dataset's readers are often in another file, and then only its name tells what it is for.
    """
    words = " ".join([function, *(string_of(node) or last_name(node) for node in walk(*code))]).lower()
    held_out = r"(?<![a-z])(val|valid|validation|test|eval|evaluation|h[eo]ld_?out)(?![a-z])"
    return re.search(held_out, words) is not None and "train" not in words


_STOCK_WORDS = re.compile(
    r"best|final|last|latest|my|new|saved?|trained|models?|weights?|checkpoints?|ckpt|cp|epoch|export|keras|hdf|tflite"
    r"|tf|net|cnn|rnn|lstm|generator|discriminator|encoder|decoder|scaler|tokenizer|pkl|pickle|joblib|converted",
    re.IGNORECASE,
)
_STAGE = re.compile(
    r"train(ing|ers?)?|serv(e|er|ing|ices?)|infer(ence)?|predict(ion)?|deploy(ment)?|eval(uate|uation)?|export"
    r"|apps?|api|backend|web(app)?|demo|ml|models?|notebooks?|scripts?|src|tools",
    re.IGNORECASE,
)


def is_stock_file_name(words: list[str]) -> bool:
    """Whether any project might call its file so, as `best_model.h5`. Such a name ties no two folders together."""
    return all(map(_STOCK_WORDS.fullmatch, words))


def names_a_stage(folder: str) -> bool:
    """Whether a folder is named for a part of one project, as `training` is. Nothing else tells it from a project."""
    return bool(_STAGE.fullmatch(folder))


_KERAS_CLASSES = (
    ("keras.mixed_precision.LossScaleOptimizer", "", "get_scaled_loss|get_unscaled_gradients"),
    ("keras.optimizers.Optimizer", r"optimi[sz]er|(^|_)opt(im)?(_|$)", "lr|_decayed_lr|variables"),
    ("keras.layers.RNN", "layer|lstm|gru|rnn", "reset_states"),
    ("keras.Model", "model$|net(work)?$", "reset_states"),
    ("keras.metrics.Metric", "", "reset_states"),
    ("keras.Model", "", r"\w+_generator|predict_classes"),
    ("keras.preprocessing.image.Iterator", "gen|flow|batches|iter|data", "next"),
)


def likely_keras_class(owner: nodes.Expression, attribute: str) -> str | None:
    """Returns the class of Keras 2's that has an attribute. Where several have it, the object's own name decides."""
    name = last_name(owner.value if isinstance(owner, nodes.Subscript) else owner).lower()
    likely = (
        cls for cls, owners, names in _KERAS_CLASSES if re.search(owners, name) and re.fullmatch(names, attribute)
    )
    return next(likely, None)


def names_a_model(method: nodes.Expression) -> bool:
    """Whether a method's object is named like a model. Images, managers and workbooks have a `save` too."""
    owner = last_name(method.value).lower() if isinstance(method, nodes.Attribute) else ""
    return bool(re.search(r"(model|net|network|generator|discriminator|encoder|decoder|actor|critic)$", owner))


def names_a_mask(variable: str) -> bool:
    """Whether a variable is named for a label of each pixel. With no model in sight, it looks like a second image."""
    is_class = variable.startswith(("has_", "is_", "wear", "with_"))
    return not is_class and bool(re.search(r"mask|(^|_)seg|label_?map|annotation", variable, re.IGNORECASE))

"""Python code that feeds a model."""

from tf_lint.library import augmentation
from tf_lint.library.datasets import BATCH_CLASSES
from tf_lint.library.program import Program
from tf_lint.model.guesses import sounds_like_shuffling
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name
from tf_lint.syntax.tree import walk
from tf_lint.trace.definitions import function_of
from tf_lint.trace.events import Call
from tf_lint.trace.places import Frame
from tf_lint.trace.values import Value


def is_python_feed(value: Value) -> bool:
    """Whether it is a generator, a `PyDataset`, or what an `ImageDataGenerator` gives."""
    call = value.origin
    if value.is_a(*BATCH_CLASSES) or (call and call.is_method(augmentation.IMAGE_DATA_GENERATOR)):
        return True
    return call is not None and call.body is not None and is_generator(call.body)


def is_endless_generator(value: Value | None) -> bool:
    """Whether it comes from a generator function that ends in `while True`, with no way out."""
    frame = value.origin.body if value and value.origin else None
    function = frame.function if frame and is_generator(frame) else None
    if function is None or function.decorators or not isinstance(function.node, nodes.FunctionDef):
        return False
    loop = function.node.body[-1]
    if not (isinstance(loop, nodes.While) and isinstance(loop.test, nodes.Constant) and loop.test.value):
        return False
    # A `break` in an inner loop's body is that loop's, but one in its `else` is not.
    inner = [node for node in walk(*loop.body) if isinstance(node, nodes.For | nodes.While)]
    own = walk(*loop.body, *(each for node in inner for each in node.orelse), skip=(nodes.For, nodes.While))
    if any(isinstance(node, nodes.Keyword) and node.word == "break" for node in own):
        return False
    returns = any(isinstance(node, nodes.Return) for node in walk(*function.node.body, skip=(nodes.FunctionDef,)))
    return not returns and not any(isinstance(node, nodes.Raise) for node in walk(loop))


def shuffles_as_it_generates(step: Call, program: Program) -> bool:
    """Whether it is a `from_generator` whose code shuffles, and so gives another order on each pass."""
    runs = step.callbacks if step.method == "from_generator" else ()
    calls = [*runs, *(call for run in runs if run.body for call in program.within(run.body, Call))]
    functions = (function.node for call in calls if (function := function_of(call.callee)))
    written = (each for each in walk(*functions) if isinstance(each, nodes.Call))
    return any(sounds_like_shuffling(last_name(each.function)) for each in written)


def is_generator(frame: Frame) -> bool:
    node = frame.function.node if frame.function else None
    return isinstance(node, nodes.FunctionDef) and node.is_generator

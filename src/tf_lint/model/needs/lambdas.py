"""`Lambda` layers that `load_model` refuses."""

from collections.abc import Iterator

from tf_lint.library import table
from tf_lint.library.program import Program
from tf_lint.library.readiness import RUNS
from tf_lint.library.saving import KERAS_SUFFIX, Use
from tf_lint.library.spellings import SUPPORTED
from tf_lint.model.artifacts.artifacts import artifacts
from tf_lint.model.artifacts.round_trips import saved_networks
from tf_lint.model.needs.needs import Unmet
from tf_lint.model.network.networks import Style
from tf_lint.syntax import nodes
from tf_lint.syntax.tree import walk
from tf_lint.trace.definitions import Function
from tf_lint.trace.events import Store
from tf_lint.trace.references import mentions
from tf_lint.trace.values import Const, Symbol


class UnloadableLambda(Unmet):
    @classmethod
    def search(cls, program: Program) -> Iterator[Unmet]:
        for file in artifacts(program, Use.LOAD):
            networks = saved_networks(file) if file.path.ends_with(KERAS_SUFFIX) else []
            if len({each.value for each in networks}) != 1:
                continue
            saved = networks[0]
            call, is_safe = file.call, file.call.value("safe_mode")
            for layer in saved.all_certain_layers:
                made = layer.origin
                function = made.value("function") if made and made.name == "keras.layers.Lambda" else None
                if not (made and isinstance(function, Function) and isinstance(function.node, nodes.Lambda)):
                    continue
                if is_safe == Const(True) and not mentions(program, "enable_unsafe_deserialization"):
                    yield Unmet(
                        "default", call, related=[made], cause=call.node, versions=SUPPORTED, flavor=call.flavor
                    )
                elif name := _module_read_by(function, saved.program):
                    # A Functional model runs the function as it is loaded, to learn the shape of its output.
                    is_probed = saved.style is Style.FUNCTIONAL and layer in saved.layers and made.lacks("output_shape")
                    if not (is_probed or program.calls_on(call.result, "__call__", *RUNS)) or _may_mend(program):
                        continue
                    yield Unmet(
                        "global",
                        call,
                        word=name,
                        related=[made],
                        cause=call.node,
                        versions=SUPPORTED,
                        flavor=call.flavor,
                    )


def _may_mend(program: Program) -> bool:
    """Whether it may replace a loaded function, or give it a module. `custom_objects` does neither."""
    is_replaced = any(store.name == "function" for store in program.events(Store))
    return is_replaced or mentions(program, "builtins", "__builtins__", "__globals__", "python_utils")


def _module_read_by(function: Function, program: Program) -> str | None:
    """Returns a library that it reads from its file's top level. Only its own bytecode is saved."""
    for node in walk(function.node):
        if not isinstance(node, nodes.Name) or node.id not in function.scope.module.cells:
            continue
        values = [reading.value for reading in program.readings(node)]
        if any(isinstance(each, Symbol) and each.root in (*table.ROOTS, "numpy") for each in values):
            return node.id
    return None

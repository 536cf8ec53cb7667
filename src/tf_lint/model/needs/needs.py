"""What the breaches of this package share."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from tf_lint.library.program import Program
from tf_lint.library.results import MODEL
from tf_lint.model.breaches import Breach
from tf_lint.model.network.networks import Network, network_of
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call
from tf_lint.trace.paths import tested_around


@dataclass(frozen=True, eq=False)
class Unmet(Breach):
    """A breach that follows from what the program did before, which it may therefore ask about first."""

    errors: ClassVar[tuple[str, ...]] = ("AttributeError", "KeyError", "RuntimeError", "TypeError", "ValueError")

    def is_reported(self, program: Program) -> bool:
        if not (super().is_reported(program) and program.is_tensorflow_code(self.event)):
            return False
        return not (self.subject and self.subject in tested_around(self.event.place))


def model_runs(program: Program, *methods: str) -> Iterator[tuple[Call, Network]]:
    """Yields the calls of these methods of Keras's own, each with its model as it is then."""
    for call in program.method_calls(*methods):
        if call.receiver and call.is_method(MODEL) and call.is_reachable and not (call.body or call.is_opaque):
            yield call, network_of(call.receiver, program, call)


def node_in(call: Call, name: str, key: str | None = None) -> nodes.Node | None:
    """Returns an argument as the linted file writes it, or that key of it if it is a dict with one."""
    argument = call.argument(name)
    if not (call.is_local and argument and argument.node):
        return None
    written = argument.node.value
    keys = (entry.key for entry in written.entries) if isinstance(written, nodes.Dict) and key else ()
    return next((each for each in keys if isinstance(each, nodes.Constant) and each.value == key), written)

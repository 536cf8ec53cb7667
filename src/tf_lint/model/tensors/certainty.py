"""Whether a shape gets as far as the place where it does not fit."""

from collections.abc import Iterable

from tf_lint.library.calls.inputs import INPUTS
from tf_lint.library.results import DATASET, SEQUENTIAL
from tf_lint.model.tensors.plain import measured
from tf_lint.trace.events import Call, Event
from tf_lint.trace.lineage import lineage
from tf_lint.trace.paths import is_handled
from tf_lint.trace.places import Branch
from tf_lint.trace.values import Computed, Const, Member, Parameter, Value

SHAPE_ERRORS = ("IndexError", "InvalidArgumentError", "RuntimeError", "TypeError", "ValueError")
_INSPECTIONS = (
    "builtins.hasattr",
    "builtins.isinstance",
    "builtins.len",
    "builtins.type",
    "numpy.ndim",
    "tensorflow.rank",
)


def is_certain(event: Event, *roots: Event, others: Iterable[Event] = ()) -> bool:
    """Whether what began at the roots surely gets to the event whenever that happens, and no failure is expected.

    `others` may have given sizes on the way. They add to the doubts, but show no branch to be harmless.
    """
    starts = (min(each, key=lambda root: root.order, default=event) for each in (roots, (*roots, *others)))
    doubts = {place for start in starts for place in event.doubts(start)}
    # A dataset's step is sure to run its function.
    mapped = [each.place for each in event.callers() if each.via and each.via.is_method(DATASET)]
    branches = (place for place in doubts if isinstance(place, Branch) and place not in mapped)
    return not is_handled(event, *SHAPE_ERRORS) and not any(_may_keep_out(branch, event, roots) for branch in branches)


def _may_keep_out(branch: Branch, event: Event, roots: tuple[Event, ...]) -> bool:
    """Whether a branch may be there to choose by shape, unlike a script's `if args.train:` around its own data."""
    data = [root for root in roots if not (isinstance(root, Call) and root.name in (*INPUTS, SEQUENTIAL))]
    is_own = any(root.place.is_within(branch.frame) and root is not event for root in data)
    # A helper's option may be off: `**kwargs` may hide it, or the caller may have chosen the data by it.
    tested = branch.value.operation.operands if isinstance(branch.value, Computed) else (branch.value,)
    given = branch.frame.arguments.values() if branch.frame.call else None
    is_option = given is not None and any(
        isinstance(each, Parameter) or (each in given and not isinstance(each, Const)) for each in tested
    )
    return not is_own or is_option or branch.value is None or any(map(_inspects, lineage(branch.value)))


def _inspects(value: Value) -> bool:
    if isinstance(value, Member) and value.name in ("ndim", "size", "dtype", "input_shape", "output_shape"):
        return True
    return measured(value) is not None or value.is_made_by(*_INSPECTIONS)

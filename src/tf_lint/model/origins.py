"""Which library a value comes from."""

from tf_lint.library import table
from tf_lint.library.libraries import FOREIGN_OBJECT_ROOTS, FOREIGN_ROOTS
from tf_lint.library.program import Program
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import root_symbol
from tf_lint.trace.values import Computed, Const, Instance, Sequence, Symbol, Term, Value


def is_foreign(value: Value) -> bool:
    """Whether on some branch it is scikit-learn's, PyTorch's or the like."""
    return any((symbol := root_symbol(option)) and symbol.root in FOREIGN_OBJECT_ROOTS for option in value.options)


def is_from_unknown_library(value: Value) -> bool:
    """Returns whether it comes from a library that tf-lint knows nothing about."""
    symbol = root_symbol(value)
    return symbol is not None and symbol.root not in table.ROOTS and symbol.root not in FOREIGN_ROOTS


def has_untyped_receiver(call: Call, program: Program) -> bool:
    """Whether it is a method call in TensorFlow code, on an object that only its use can identify."""
    receiver = call.receiver
    if receiver is None or receiver.type or call.body or is_foreign(receiver):
        return False
    return all(map(_is_open, receiver.options)) and program.is_tensorflow_code(call)


def _is_open(value: Value) -> bool:
    """Whether it may be a Keras object. What a failed call would have given is not guessed at."""
    if value.origin and value.origin.is_refused:
        return False
    if isinstance(value, Instance):
        return value.type is not None or value.cls.has_unknown_base or _is_mixin(value)
    return isinstance(value, Term) or (isinstance(value, Symbol) and value.root not in table.ROOTS)


def _is_mixin(instance: Instance) -> bool:
    return instance.call is None and len(instance.cls.mro) == 1 and not instance.cls.find("__init__")


def is_uniform(data: Value) -> bool:
    """Whether its numbers are all the same, as the labels of a folder of one class are, and so fit in any order."""
    if isinstance(data, Computed) and data.operation.operator in ("*", "/"):
        first = data.operation.operands[0]
        is_repeated = isinstance(first, Sequence) and first.is_exact and len(first.items) == 1
        return is_repeated or (is_uniform(first) and isinstance(data.operation.operands[-1], Const))
    return data.origin is not None and (data.origin.name or "").rpartition(".")[2] in ("fill", "full", "ones", "zeros")

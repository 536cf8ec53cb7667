"""What is known of a Python object, and what a message calls it."""

from functools import cache, reduce
from operator import or_
from typing import NamedTuple

from tf_lint.library.sorts import Sort
from tf_lint.model.contracts.owners import ARRAY

# The first that fits gives a thing its name.
_NAMES = {
    Sort.SCALAR: "scalar", Sort.TENSOR: "Tensor", Sort.DATA: "ndarray", Sort.INT: "int", Sort.FLOAT: "float",
    Sort.NUMBER: "number", Sort.STR: "str", Sort.PATH: "Path", Sort.FILE: "file", Sort.LIST: "list",
    Sort.TUPLE: "tuple", Sort.DICT: "dict", Sort.ITERATOR: "iterator", Sort.DATASET: "Dataset",
}  # fmt: skip
NAMED = reduce(or_, _NAMES)
CLASSES = {Sort.STR: "builtins.str", Sort.PATH: "pathlib.Path", Sort.ARRAY: ARRAY}


class Thing(NamedTuple):
    sorts: Sort = Sort.UNKNOWN
    name: str = ""
    """What a message calls it. For the `None` that a function gives, it is the function's name."""
    cls: str | None = None
    """The name that the tables have for its class, if that is sure and is none of TensorFlow's."""


@cache
def described(sorts: Sort, cls: str | None = None) -> Thing:
    name = next((name for sort, name in _NAMES.items() if sort in sorts), "")
    return Thing(sorts, name, cls or next((each for sort, each in CLASSES.items() if sort in sorts), None))

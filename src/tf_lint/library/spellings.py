"""The many ways to reach one module: `tf.keras.layers`, `tf_keras.layers`, `tf.compat.v2.keras.layers`."""

import re
from enum import Enum, IntEnum
from functools import cache
from typing import NamedTuple

ROOTS = frozenset({"tensorflow", "keras", "tf_keras"})
KERAS2_VERSION = "tf_keras"
"""TensorFlow with `TF_USE_LEGACY_KERAS=1`, and `tf_keras` in the place of `keras`."""
VERSIONS = ("2.22", "2.16", KERAS2_VERSION)
CURRENT = frozenset(VERSIONS[:1])
SUPPORTED = frozenset(VERSIONS) - {KERAS2_VERSION}
OLDER_VERSION = "older"
"""Any release before those that the tables describe."""


class Flavor(Enum):
    """Which Keras a spelling asks for."""

    KERAS3 = "keras3"
    KERAS2 = "keras2"


class Route(IntEnum):
    """The way into the `keras` or `tensorflow` tree. Each offers a slightly different set of names."""

    DIRECT = 0
    TF_KERAS = 1
    COMPAT_V1 = 2
    COMPAT_V2 = 3

    def bit(self, version: str) -> int:
        return 1 << (self * len(VERSIONS) + VERSIONS.index(version))

    def versions(self, mask: int) -> frozenset[str]:
        return frozenset(version for version in VERSIONS if mask & self.bit(version))


class Spelling(NamedTuple):
    path: str
    """The same path inside the `keras` or `tensorflow` tree."""
    route: Route
    flavor: Flavor | None


_NESTED_COMPAT = re.compile(r"^tensorflow(?:\.compat\.v[12]\b)+(?=\.compat\.v[12]\b)")
_PREFIXES = {
    "keras": Spelling("keras", Route.DIRECT, Flavor.KERAS3),
    "tf_keras": Spelling("keras", Route.DIRECT, Flavor.KERAS2),
    "tensorflow.python.keras": Spelling("keras", Route.DIRECT, Flavor.KERAS2),
    "tensorflow.compat.v1.keras": Spelling("keras", Route.COMPAT_V1, Flavor.KERAS2),
    **{
        f"{root}.{name}": Spelling(path, Route.TF_KERAS, Flavor.KERAS3)
        for root in ("tensorflow", "tensorflow.compat.v2")
        for name, path in {
            "keras": "keras",
            "initializers": "keras.initializers",
            "losses": "keras.losses",
            "metrics": "keras.metrics",
            "optimizers": "keras.optimizers",
        }.items()
    },
    "tensorflow.compat.v2": Spelling("tensorflow", Route.COMPAT_V2, None),
}


def is_within(path: str, module: str) -> bool:
    """Whether a dotted name is the module, or lies inside it."""
    return path == module or path.startswith(module + ".")


def shortened(path: str) -> str:
    """Returns a dotted name as messages spell it, with `tf` for `tensorflow`."""
    return "tf" + path.removeprefix("tensorflow") if is_within(path, "tensorflow") else path


@cache
def parse_spelling(path: str) -> Spelling:
    path = _NESTED_COMPAT.sub("tensorflow", path)
    for prefix, spelling in _PREFIXES.items():
        if is_within(path, prefix):
            return spelling._replace(path=spelling.path + path[len(prefix) :])
    return Spelling(path, Route.DIRECT, None)


def keras_root(flavor: Enum | None) -> str | None:
    """Returns the package that a fix must take Keras's names from, or None if any spelling will do."""
    return "tf_keras" if flavor is Flavor.KERAS2 else None

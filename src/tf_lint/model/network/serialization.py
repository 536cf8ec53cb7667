"""Classes that Keras rebuilds from a config: what their constructors take, and what their configs record."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from tf_lint.library import layers, table
from tf_lint.library.objectives import LOSS, METRIC
from tf_lint.library.program import Fact, Program
from tf_lint.library.results import LAYER, MODEL, SCHEDULE
from tf_lint.model.network.classes import is_abstract
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import last_name, string_of
from tf_lint.syntax.tree import uses_of, walk
from tf_lint.trace.definitions import Class, function_of
from tf_lint.trace.events import Call, ClassDefined
from tf_lint.trace.lineage import makers
from tf_lint.trace.places import Frame
from tf_lint.trace.symbols import LibraryType
from tf_lint.trace.truth import Truth
from tf_lint.trace.values import Mapping, Value

# What each base's own `get_config` records. Those that record nothing take no `**kwargs` either.
_BASE_KEYS: dict[str, tuple[str, ...]] = {
    MODEL: ("name", "trainable", "dtype"),
    LAYER: ("name", "trainable", "dtype"),
    LOSS: ("name", "reduction"),
    METRIC: ("name", "dtype"),
    SCHEDULE: (),
    "keras.initializers.Initializer": (),
    "keras.regularizers.Regularizer": (),
    "keras.constraints.Constraint": (),
}
COMMON_KEYS = _BASE_KEYS[LAYER]
# Some version of `Layer.__init__` picks these out of `**kwargs`.
_UNDECLARED_KEYS = (*layers.INPUT_SHAPES, "batch_size", "implementation", "weights")
_HARMLESS_DECORATORS = ("dataclasses.dataclass", "gin.configurable", "gin.register", "typing.final")


@dataclass(frozen=True)
class Config:
    """What the project's `get_config` methods return, leaving out what the library's adds."""

    entries: dict[str, Value]
    has_library_keys: bool
    is_fully_known: bool


@dataclass(frozen=True, eq=False)
class Serializable(Fact):
    """A concrete class of the linted file, with known bases, that Keras stores by its config."""

    cls: Class
    root: str
    """The base of all its kind, such as `Layer` or `Loss`."""
    base: LibraryType
    """The nearest library class that it derives from."""
    program: Program

    @classmethod
    def find(cls, program: Program) -> Iterator[Serializable]:
        for defined in {each.node: each.cls for each in program.all(ClassDefined)}.values():
            root, base = next(filter(defined.derives_from, _BASE_KEYS), None), defined.library_base
            if root and base and not (defined.has_unknown_base or is_abstract(defined) or _may_gain_config(defined)):
                yield cls(defined, root, base, program)

    @property
    def root_keys(self) -> tuple[str, ...]:
        return _BASE_KEYS[self.root]

    @property
    def extends_built_in(self) -> bool:
        """Whether its base is a class such as `Dense`, which has arguments of its own and records them."""
        return self.base.name not in _BASE_KEYS

    @property
    def has_custom_loader(self) -> bool:
        is_special = self.cls.derives_from(*layers.CONTAINERS, "keras.layers.Lambda")
        return is_special or any(map(self.cls.find, ("from_config", "__new__")))

    @cached_property
    def constructor(self) -> Frame | None:
        """The run of its `__init__`, its own or one inherited from the project."""
        return self.program.method_frame(self.cls, "__init__")

    @cached_property
    def parameters(self) -> dict[str, nodes.Parameter]:
        """Those of its constructor by name, without `self`."""
        initializer = self.cls.method("__init__")
        return {each.name: each for each in initializer.node.parameters[1:]} if initializer else {}

    @property
    def kwargs(self) -> str | None:
        """The name of its constructor's `**` parameter."""
        return next((name for name, each in self.parameters.items() if each.kind == "**"), None)

    def argument(self, name: str) -> Value | None:
        """Returns the value that stands for whatever its constructor gets for a parameter."""
        return self.constructor.arguments.get(name) if self.constructor else None

    def uses(self, name: str) -> list[nodes.Name]:
        """Returns the places where its constructor names a parameter."""
        initializer = self.cls.method("__init__")
        return uses_of(name, initializer.node) if initializer else []

    @cached_property
    def library_initializer(self) -> Call | None:
        """The call that reaches the library base's `__init__`."""
        if (frame := self.constructor) is None:
            return None
        calls = (call for call in self.program.within(frame, Call) if call.method == "__init__")
        return next((call for call in calls if not call.body and call.receiver is frame.receiver), None)

    @property
    def initializer_calls(self) -> list[Call]:
        """The calls from its own `super().__init__(...)` down to the library's, if they are always made."""
        last = self.library_initializer
        return [last, *last.callers()][::-1] if last and last.is_implied_by() else []

    @cached_property
    def config(self) -> Config:
        if self.cls.find("get_config") is None:
            return Config({}, has_library_keys=True, is_fully_known=True)
        frame = self.program.method_frame(self.cls, "get_config")
        if frame is None or not isinstance(frame.returned, Mapping):
            return Config({}, has_library_keys=False, is_fully_known=False)
        from_library = [_is_library_config(each) for each in frame.returned.merged]
        entries = {str(key): value for key, value in frame.returned.entries.items()}
        return Config(entries, any(from_library), all(from_library))

    @cached_property
    def unrecorded(self) -> list[str]:
        """The constructor's parameters that the config is known to lack."""
        handled = {*COMMON_KEYS, *self.root_keys, *self.config.entries}
        named = (name for name, each in self.parameters.items() if each.kind not in ("*", "**") and name not in handled)
        needed = (name for name in named if not self._is_replaced_by_loading(name))
        return [name for name in needed if self.config.is_fully_known and not self._is_recorded_by_library(name)]

    def takes(self, key: str) -> Truth:
        """Returns whether its constructor accepts a key of a config, itself or by handing it to a parent."""
        if key in self.parameters and self.parameters[key].kind in ("normal", "keyword-only"):
            return Truth.YES
        if self.kwargs is None:
            return Truth.NO
        for call in self.initializer_calls:
            if not forwards_kwargs(call):
                return Truth.UNKNOWN
            is_declared = bool(call.body) and call.binding.signature.takes(key)
            if call.argument(key):
                return Truth.UNKNOWN if is_declared else Truth.NO
            if is_declared or (not call.body and table.versions_with_parameter(self.base.name, key)):
                return Truth.YES
        is_strict = self.initializer_calls and self.base.name in (LAYER, MODEL) and key not in _UNDECLARED_KEYS
        return Truth.NO if is_strict and not table.versions_with_parameter(LAYER, key) else Truth.UNKNOWN

    def _is_replaced_by_loading(self, name: str) -> bool:
        """Returns whether it is an optional input tensor, or initial weights, which the saved ones overwrite."""
        if self.parameters[name].default is None:
            return False
        # No config can hold the symbolic tensor to build on, as in `keras.applications`. A loaded model makes its own.
        if name == "input_tensor":
            return self.root == MODEL
        calls = self.program.calls_with(argument) if (argument := self.argument(name)) else []
        return bool(calls) and all(call.is_method(LAYER, "set_weights") for call in calls)

    def _is_recorded_by_library(self, name: str) -> bool:
        # Keras 3 records this for any layer that has one, though its first releases did not.
        is_common = name == "activity_regularizer" and self.program.is_keras3(self.base.flavor)
        if not ((self.extends_built_in or is_common) and self.config.has_library_keys):
            return False
        call = self.library_initializer
        is_hidden = self.extends_built_in and not (call and call.is_whole)
        may_be_passed = is_hidden and table.versions_with_parameter(self.base.name, name)
        return bool(may_be_passed or (call and call.argument(name)))


def forwards_kwargs(call: Call) -> bool:
    """Returns whether the call gets the `**kwargs` of the function around it, which does nothing else with them."""
    function = call.frame.function
    if function is None or not function.signature.has_kwargs:
        return False
    uses = uses_of(function.node.parameters[-1].name, function.node)
    return any(each.star == "**" and uses == [each.value] for each in call.node.arguments)


def _may_gain_config(cls: Class) -> bool:
    """Returns whether a decorator may add `get_config`, as `transformers.keras_serializable` does."""
    for decorator, name in zip(cls.decorators, cls.decorator_names, strict=True):
        function = function_of(decorator.origin.callee if decorator.origin else decorator)
        if function and any("get_config" in (last_name(each), string_of(each)) for each in walk(function.node)):
            return True
        if name and name.partition(".")[0] not in table.ROOTS and name not in _HARMLESS_DECORATORS:
            return True
    return False


def _is_library_config(value: Value) -> bool:
    """Returns whether it is `super().get_config()`, or its items on their way into another dict."""
    calls = list(makers(value))
    plumbing = all(call.method in ("get_config", "items", "copy") or call.name == "builtins.list" for call in calls)
    return plumbing and any(call.method == "get_config" and call.is_super for call in calls)

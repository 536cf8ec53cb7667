"""The names of a program's settings, where it reads them as attributes."""

import re
from collections.abc import Collection

from tf_lint.library import table
from tf_lint.library.libraries import FOREIGN_ROOTS
from tf_lint.library.program import Program
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call
from tf_lint.trace.memo import remembered
from tf_lint.trace.values import Mapping, Value, constant

FLAGS = "absl.flags.FLAGS"
_NAMESPACES = ("argparse.Namespace", "types.SimpleNamespace")
_ABSL_OWN = re.compile(r"^v$|^(jax|only|pdb|run|test|tf|xml)_|flag|help|log|profil|stderr|undefok|verbosity")
_WITHOUT_FLAGS = table.ROOTS | FOREIGN_ROOTS | {"absl", "yaml"}


@remembered
def absl_flags(program: Program) -> Collection[str]:
    """Returns the flags that a script defines, or nothing if other code may define more."""
    if not program.calls_of("absl.app.run") or not program.imports.libraries(program.tree) <= _WITHOUT_FLAGS:
        return ()
    calls = (*program.events(Call), *program.import_events(Call))
    definitions = (call for call in calls if "flags.DEFINE" in (call.name or ""))
    names = [constant(call.value("name", 0)) for call in definitions]
    return list(map(str, names)) if all(isinstance(name, str) for name in names) else ()


def is_no_flag(read: nodes.Attribute, program: Program) -> bool:
    """Whether a name that the script does not define can be neither absl's own nor that of another module's flag."""
    is_called = isinstance(parent := program.tree.parent(read), nodes.Call) and parent.function is read
    is_alone = bool(absl_flags(program)) and not any(program.imports.reachable(program.tree))
    return is_alone and not is_called and not _ABSL_OWN.search(read.name)


def setting_names(holder: Value, program: Program) -> Collection[str]:
    """Returns the attributes of a namespace, or the keys of a dict of settings, unless unseen code may add to them."""
    if isinstance(holder, Mapping):
        # A parser that is shared has options out of sight, which the questions about parsers know of.
        is_open = holder.merged or program.has_method_call("parse_args", "parse_known_args")
        return () if is_open else [key for key in holder.entries if isinstance(key, str)]
    made = holder.origin
    if not (made and made.name in _NAMESPACES and made.is_whole) or made.positional:
        return ()
    is_shared = any(call.body is None for call in program.calls_with(holder))
    return () if is_shared else [each.keyword for each in made.arguments if each.keyword]

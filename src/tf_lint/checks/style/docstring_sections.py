"""A public function's docstring describes its parameters and what it returns."""

from collections.abc import Iterator

from tf_lint.api import Context, Violation, decorator_words, docstring_of, is_public, listed, nodes, rule, walk

_DESCRIBED_ELSEWHERE = {"property", "cached_property", "getter", "setter", "deleter", "overload", "override"}


@rule("docstring-sections")
def check(function: nodes.FunctionDef, ctx: Context) -> Iterator[Violation]:
    docstring, decorators = docstring_of(function), decorator_words(function)
    if not docstring or not docstring.text.strip() or not is_public(ctx.tree, function):
        return
    if docstring.refers_to_base or decorators & _DESCRIBED_ELSEWHERE:
        return
    has_receiver = ctx.tree.enclosing(function, nodes.ClassDef) is not None and "staticmethod" not in decorators
    names = [each.name for each in function.parameters[has_receiver:] if each.kind not in ("*", "**")]
    if docstring.states_conversion:
        names = names[1:]
    missing = [name for name in names if not name.startswith(("_", "unused_")) and name not in docstring.mentioned]
    lacks_result = not docstring.describes_result and "contextmanager" not in decorators and _has_result(function)
    if missing or lacks_result:
        message = "result" if not missing else "both" if lacks_result else "default"
        details = {"name": function.name.id, "parameters": listed(missing)}
        yield Violation(function.name, message, details=details)


def _has_result(function: nodes.FunctionDef) -> bool:
    if isinstance(function.returns, nodes.Constant) and function.returns.value is None:
        return False
    statements = walk(*function.body, skip=(nodes.FunctionDef, nodes.Expression))
    values = (each.value for each in statements if isinstance(each, nodes.Return) and each.value)
    return function.is_generator or any(
        not (isinstance(each, nodes.Constant) and each.value is None) for each in values
    )

"""The labels that a metric of the program's own is given."""

from collections.abc import Iterator

from tf_lint.api import Compile, Context, Fit, Function, Violation, labels_of, last_name, nodes, rule, uses_of, walk


@rule("changed-api", porting=True)
def check(compiled: Compile, ctx: Context) -> Iterator[Violation]:
    """A metric function casts its labels itself, as Keras 2 did for it, unless they are known to be float32."""
    for metric in compiled.metrics or ():
        function = metric.value.node if isinstance(metric.value, Function) and metric.value.tree is ctx.tree else None
        if not isinstance(function, nodes.FunctionDef) or len(function.parameters) < 2 or _has_float_labels(compiled):
            continue
        labels, outputs = (each.name for each in function.parameters[:2])
        calls = (each for each in walk(function) if isinstance(each, nodes.Call) and last_name(each.function) == "cast")
        if not any(uses_of(labels, each) for each in calls) and uses_of(labels, *function.body):
            first = next(each for each in function.body if uses_of(labels, each))
            cast = ctx.fix.code(
                f"{labels} = {{}}({labels}, {outputs}.dtype)", ctx.fix.symbol("tensorflow.cast", function)
            )
            yield Violation(function.name, "labels", fix=ctx.fix.insert_before(first, cast).unsafe())


def _has_float_labels(compiled: Compile) -> bool:
    """Whether every `fit` gets an array of floats, which Keras 3 still turns into float32."""
    fits = [each.call for each in compiled.program.all(Fit) if each.model is compiled.model]
    dtypes = [labels_of(each, compiled.program).dtype if not each.lacks("y", 1) else None for each in fits]
    return bool(dtypes) and all(each and each.name.startswith("float") for each in dtypes)

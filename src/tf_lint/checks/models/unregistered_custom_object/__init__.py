"""Keras can load only the classes and functions that it has been told about."""

from collections.abc import Iterator

from tf_lint.api import (
    REGISTER,
    Artifact,
    Class,
    Context,
    Flavor,
    Function,
    Harm,
    Patch,
    Violation,
    listed,
    nodes,
    rule,
    saved_networks,
    suiting_keras2,
)
from tf_lint.checks.models.unregistered_custom_object.loading import unknown_to_keras


@rule("unregistered-custom-object")
def check(file: Artifact, ctx: Context) -> Iterator[Violation]:
    site, networks = file.call.site, saved_networks(file)
    lacking = [unknown_to_keras(each, file) for each in networks]
    if site and networks and (saved := networks[-1]).at and (unknown := _shared(lacking)):
        names = listed(each.name for each in unknown)
        if (writer := saved.as_built.program) is not ctx.program:
            harm = None if any(each.tree is writer.tree for each in unknown) else Harm.FRAGILE
            yield Violation(site.node, "elsewhere", details={"names": names}, related=[saved.at], harm=harm)
            return
        root = "tf_keras" if file.call.flavor is Flavor.KERAS2 else None
        patch = sum((_register(each, root, ctx) for each in unknown), ctx.fix.nothing())
        # Keras 3.0 still finds a class by importing its module, unless that is the script itself.
        is_in_script = site.run is ctx.program.main.run and any(each.tree is ctx.tree for each in unknown)
        harm = None if is_in_script else Harm.FRAGILE
        fix = patch.safe_if(not any(_has_old_name_in_use(each.name, ctx) for each in unknown))
        yield Violation(site.node, details={"names": names}, related=[saved.at], fix=suiting_keras2(fix), harm=harm)


def _shared(lacking: list[list[Class | Function]]) -> list[Class | Function]:
    """Returns what is lacking whichever writer ran last."""
    return [each for each in lacking[-1] if all(each.name in {other.name for other in rest} for rest in lacking)]


def _has_old_name_in_use(name: str, ctx: Context) -> bool:
    """Returns whether a loader or a namesake may mind that saved files will say `Custom>name`."""
    trees = (ctx.tree, *ctx.program.imports.trees(ctx.tree))
    defined = [each.name.id for tree in trees for each in tree.all(nodes.ClassDef)]
    defined += [each.name.id for tree in trees for each in tree.all(nodes.FunctionDef)]
    keys = [each.value for tree in trees for each in tree.all(nodes.Constant)]
    keys += [each.keyword for tree in trees for each in tree.all(nodes.Argument)]
    return defined.count(name) > 1 or name in keys or ctx.others.may_look_up(name.__eq__)


def _register(definition: Class | Function, root: str | None, ctx: Context) -> Patch:
    node = definition.node
    # Keras would register the bare function, not what another decorator makes of it.
    if definition.tree is not ctx.tree or isinstance(node, nodes.Lambda) or definition.decorators:
        return ctx.fix.impossible()
    return ctx.fix.add_decorator(node, ctx.fix.code("{}()", ctx.fix.symbol(REGISTER, node, root)))

"""The names of layers and weights, and libraries that are made of Keras 2's layers."""

from collections.abc import Iterator

from tf_lint.api import (
    LAYER,
    Call,
    Context,
    Instance,
    Program,
    Store,
    Tree,
    Violation,
    is_listed_layer,
    keras2_libraries,
    nodes,
    rule,
    text_of,
    without_slashes,
)


@rule("changed-api", porting=True)
def check_slash(call: Call, ctx: Context) -> Iterator[Violation]:
    """A name that is looked up, or that a weight is given, loses its `/` as the layers' own names do."""
    if call.method in ("get_layer", "add_weight") and not call.body:
        given = call.argument("name", 0 if call.method == "get_layer" else None)
        if given and given.node and "/" in text_of(given.value).pattern:
            yield Violation(given.node, "slash", fix=without_slashes(given, ctx.fix).unsafe())


@rule("changed-api", porting=True)
def check_imported_slash(program: Program, ctx: Context) -> Iterator[Violation]:
    """A slash that this file hands to another file's function for a layer's name."""
    for call in program.events(Call):
        name = text_of(call.value("name")).pattern if not call.is_local and call.name and call.constructs(LAYER) else ""
        for given in call.site.arguments if "/" in name and call.site else ():
            if given.node and "/" in (text := text_of(given.value).pattern) and text in name:
                yield Violation(given.node, "slash", fix=without_slashes(given, ctx.fix).unsafe())


@rule("changed-api", porting=True)
def check_store(store: Store, ctx: Context) -> Iterator[Violation]:
    node, base = store.node, store.base
    if base is None or not isinstance(node, nodes.Attribute):
        return
    if store.name == "_name" and (is_listed_layer(base) or (base.is_a(LAYER) and not isinstance(base, Instance))):
        yield Violation(node, "private-name", fix=ctx.fix.rename_attribute(node, "name").unsafe())
    elif store.name == "path" and base.is_a(LAYER):
        yield Violation(node, "read-only", details={"name": store.name})


@rule("changed-api", porting=True)
def check_library(tree: Tree, ctx: Context) -> Iterator[Violation]:
    for node, library in keras2_libraries(ctx.program):
        yield Violation(node, "library", details={"name": library})

"""In a port, a file's writers and readers move together, in whichever scripts they are."""

from collections.abc import Iterator

from tf_lint.api import (
    ACCEPTED_SUFFIXES,
    KERAS_SUFFIX,
    NEW_SUFFIXES,
    WEIGHT_WRITERS,
    WEIGHTS_SUFFIX,
    Artifact,
    Context,
    Flavor,
    Move,
    Parameter,
    Program,
    Use,
    Violation,
    constant,
    export_instead,
    final_literal,
    helper,
    is_version_tested,
    lineage,
    makers,
    model_files,
    move_at_call,
    move_of,
    project_uses,
    readers_of,
    rule,
)


@rule("invalid-model-path", porting=True)
def check_files(program: Program, ctx: Context) -> Iterator[Violation]:
    for file in model_files(program):
        if file.use in ACCEPTED_SUFFIXES and file.call.flavor is not Flavor.KERAS2 and not is_version_tested(file.call):
            yield from _check_file(file, ctx)


def _check_file(file: Artifact, ctx: Context) -> Iterator[Violation]:
    move, site, details = move_of(file), file.site or file.call.site, {"call": file.use.value}
    latest = next((each for each in makers(file.location) if each.name == "tensorflow.train.latest_checkpoint"), None)
    if site is None:
        return
    if latest and latest.is_local and file.use is Use.LOAD_WEIGHTS:
        patch = ctx.fix.replace(latest.node.function, helper("latest_weights", latest.node, ctx.fix))
        is_plain = (
            not project_uses(ctx.program).isdisjoint(WEIGHT_WRITERS)
            and len(latest.positional) == len(latest.arguments) == 1
        )
        yield Violation(latest.node, "latest", fix=patch.unsafe() if is_plain else None)
    elif (
        move is Move.NEST
        and file.use is Use.SAVE
        and readers_of(file).isdisjoint((Use.LOAD, Use.LOAD_WEIGHTS))
        and (fix := export_instead(file, ctx.fix).unsafe())
        and site is file.call
    ):
        yield Violation(site.node, "export", fix=fix)
    elif move in (Move.EXTEND, Move.NEST):
        is_served = file.use is Use.SAVE and Use.LOAD_EXPORT in readers_of(file)
        fix = None if is_served else move_at_call(file, move, ctx.fix).unsafe()
        yield Violation(site.node, "prefix" if move is Move.EXTEND else "folder", related=file.related, fix=fix)
    elif move in NEW_SUFFIXES and file.is_written and not final_literal(file.location, ctx.program):
        yield Violation(
            site.node, "weights" if move is Move.RENAME_WEIGHTS else "checkpoint", details=details, related=file.related
        )
    elif move is Move.UNKNOWN and file.is_written and site is file.call and not _is_left_to_callers(file, ctx):
        suffix = WEIGHTS_SUFFIX if file.use in WEIGHT_WRITERS else KERAS_SUFFIX
        yield Violation(site.node, "unknown", details={**details, "suffix": suffix})
    elif move not in NEW_SUFFIXES and not file.is_written and not _is_acceptable(file):
        yield Violation(site.node, "load" if file.use is Use.LOAD else "load-weights", related=file.related)
    if (
        file.call.is_local
        and file.path.ends_with(WEIGHTS_SUFFIX, KERAS_SUFFIX)
        and constant(file.call.value("by_name"))
    ):
        yield Violation(file.call.written("by_name"), "by-name")


def _is_acceptable(file: Artifact) -> bool:
    return file.path.may_end_with(*ACCEPTED_SUFFIXES[file.use]) or file.path.exact == ""


def _is_left_to_callers(file: Artifact, ctx: Context) -> bool:
    """Whether the path is a function's parameter, so that the call which gives it is judged in its stead."""
    others = (each for each in model_files(ctx.program) if each.call.node is file.call.node)
    is_given = any(isinstance(each, Parameter) for each in lineage(file.location))
    return is_given and (ctx.others.may_import() or any(move_of(each) is not Move.UNKNOWN for each in others))

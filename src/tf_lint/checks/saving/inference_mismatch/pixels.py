"""The range of pixels, and the order of their colours."""

from tf_lint.api import (
    PIXEL_RANGE,
    Content,
    Instance,
    Intake,
    Network,
    Operation,
    Serving,
    Violation,
    constant,
    features_of,
    is_alike,
    is_layer_call,
    is_raw,
    lineage,
    makers,
    nodes,
    scales_pixels,
)

# As a share of the range: dividing by 256 instead of 255 does no harm.
_TOLERANCE = 0.1
_PREPARING_LAYERS = ("keras.layers.Lambda", "keras.layers.Normalization", "keras.layers.Rescaling")


def scale(serving: Serving, lesson: Intake) -> Violation | None:
    learnt = lesson.tensor.content
    given = serving.tensor.content or (_undivided(serving) if learnt and learnt.is_scaled_down else None)
    if not (given and learnt and _are_comparable(given, learnt) and _is_same_entry(serving, lesson)):
        return None
    if not (given.bounds and learnt.bounds):
        return Violation(serving.node, "standardized", link=given.source, related=[learnt.source])
    if is_near(given.bounds, learnt.bounds):
        return None
    if given.is_squashed or (learnt.is_squashed and lesson.program is serving.program):
        return None  # That is `double-rescaling`, as is the next.
    layers = (each.origin for each in serving.network.as_built.all_layers)
    if given.is_scaled_down and serving.is_direct and any(map(scales_pixels, filter(None, layers))):
        return None
    details = {"given": spelt(given.bounds), "learnt": spelt(learnt.bounds)}
    return Violation(serving.node, "scale", details=details, link=given.source, related=[learnt.source])


def colours(serving: Serving, lesson: Intake) -> Violation | None:
    given, learnt = serving.tensor.content, lesson.tensor.content
    if not (given and learnt and {given.order, learnt.order} == {"RGB", "BGR"}) or not _is_same_entry(serving, lesson):
        return None
    if 1 in (serving.tensor.shape.at(-1), lesson.tensor.shape.at(-1)):
        return None
    if given.source is not learnt.source and any(map(_is_preprocessed, (given, learnt))) and scale(serving, lesson):
        return None  # The missing `preprocess_input` mends both.
    details = {"given": given.order, "learnt": learnt.order}
    return Violation(serving.node, "colours", details=details, link=given.source, related=[learnt.source])


def is_near(given: tuple[float, float], learnt: tuple[float, float]) -> bool:
    margin = _TOLERANCE * abs(learnt[1] - learnt[0])
    return all(abs(first - second) <= margin for first, second in zip(given, learnt, strict=True))


def spelt(bounds: tuple[float, float]) -> str:
    return " … ".join(f"{end:.3g}" for end in bounds)


def _undivided(serving: Serving) -> Content | None:
    """Returns the pixels in data of unknown content, if the program divides it, or more from its source, elsewhere."""
    program, known = serving.program, []
    for each in program.events(Operation):
        if each.operator == "/" and constant(each.operands[-1]) == PIXEL_RANGE[1]:
            # `/=` changes the array's views too.
            if isinstance(each.node, nodes.AugmentedAssign) and each.operands[0] in lineage(serving.data):
                return None
            known.append(each.operands[0])
    if any(call.argument("out") for call in program.calls_with(serving.data)):
        return None
    flows = ((each, features_of(each.result, program).content) for each in program.method_calls("flow"))
    known += [call.values[0] for call, pixels in flows if pixels and pixels.is_scaled_down and call.arguments]
    if not (known and is_raw(serving.data, known, program)):
        return None
    return Content("pixels", next(makers(serving.data), serving.call), PIXEL_RANGE)


def _are_comparable(one: Content, other: Content) -> bool:
    """A range that reaches below zero may be the same standardizing, done with constants."""
    pairs = ((one, other), (other, one))
    return any(a.bounds and (b.bounds or (b.is_standardized and min(a.bounds) >= 0)) for a, b in pairs)


def _is_preprocessed(pixels: Content) -> bool:
    return pixels.bounds is not None and min(pixels.bounds) < 0 and not pixels.is_scaled_down


def _is_same_entry(serving: Serving, lesson: Intake) -> bool:
    """Whether the data meets the same layers. Weights also fit a model that is rebuilt with its preparation inside."""
    here, there = serving.network.as_built, lesson.network.as_built
    is_rebuilt = here.value.is_made_by("keras.models.model_from_json")
    return (
        is_rebuilt
        or is_alike(here, there)
        or (here.is_complete and there.is_complete and not _prepares(here) and not _prepares(there))
    )


def _prepares(network: Network) -> bool:
    """Whether it may change its input before any weights do, by a layer or by an op."""
    is_op = (each.origin is None or not is_layer_call(each.origin) for each in network.tensors())
    return any(is_op) or any(each.is_a(*_PREPARING_LAYERS) or isinstance(each, Instance) for each in network.all_layers)

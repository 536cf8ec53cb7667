"""The size of images, and the length and the padding of sequences."""

from tf_lint.api import (
    BATCH,
    NONE,
    RECURRENT,
    Const,
    Intake,
    Network,
    Padding,
    Sequence,
    Serving,
    Severity,
    Size,
    Tensor,
    Violation,
    differ,
    inference_of,
    leaves,
)

_RESIZING = tuple(f"keras.layers.{name}" for name in ("CenterCrop", "Lambda", "RandomCrop", "Resizing"))


def size(serving: Serving, lesson: Intake) -> Violation | None:
    given, learnt, network = _extent(serving), _extent(lesson), serving.network.as_built
    if not given or len(given) != len(learnt) or given == learnt or network.value is not lesson.network.as_built.value:
        return None
    is_keras3 = serving.is_direct and serving.program.is_keras3(serving.call.flavor)
    if not is_keras3 or not network.is_complete or _takes_any_size(network):
        return None
    batches = (Tensor(each.tensor.shape.with_first(BATCH)) for each in (serving, lesson))
    here, there = (inference_of(serving.program).trial(serving.network.value, x, serving.call) for x in batches)
    if any(step.mismatch for step in here.with_inner()):
        return None  # That is `shape-mismatch`.
    details = {"given": "×".join(map(str, given)), "learnt": "×".join(map(str, learnt))}
    related = [lesson.tensor.shape.source or lesson.call]
    if any(map(differ, *([step.output.features for step in each.with_inner()] for each in (here, there)))):
        is_loaded = network is not serving.network
        return Violation(serving.node, "refused-size", details=details, related=related) if is_loaded else None
    is_felt = not _padding(serving) or _minds_padding(network, "keras.layers.GlobalAveragePooling1D")
    # A model that answers for each pixel or word is meant for any size.
    if here.shape.rank != 2 or not is_felt:
        return None
    return Violation(serving.node, "size", details=details, related=related, severity=Severity.WARNING)


def padding(serving: Serving, lesson: Intake) -> Violation | None:
    given, learnt = _padding(serving), _padding(lesson)
    if not (given and learnt and {given.side, learnt.side} == {"pre", "post"}):
        return None
    if not (_minds_padding(serving.network.as_built) or _has_weights_by_place(serving.network.as_built)):
        return None
    details = {"given": given.side, "learnt": learnt.side}
    return Violation(serving.node, "padding", details=details, link=given.source, related=[learnt.source])


def _extent(intake: Intake) -> tuple[Size, ...]:
    """Returns the height and width of its images, or the length of its padded sequences. It is empty if unknown."""
    shape = intake.tensor.shape
    sizes = shape.sizes[1:3] if shape.rank == 4 or (shape.rank == 2 and _padding(intake)) else ()
    return sizes if all(isinstance(each, int) for each in sizes) else ()


def _padding(intake: Intake) -> Padding | None:
    return intake.tensor.content.padding if intake.tensor.content else None


def _has_weights_by_place(network: Network) -> bool:
    """Whether it flattens a sequence that no global pooling has summed up."""
    kinds = [each.type.name for each in network.layers if each.type]
    return "keras.layers.Flatten" in kinds and not any(".Global" in each for each in kinds)


def _minds_padding(network: Network, *others: str) -> bool:
    """Whether zeros reach a recurrent layer, or one of the others, with no mask."""
    layers = network.all_layers
    flags = (each.origin.value("mask_zero") for each in layers if each.origin and each.is_a("keras.layers.Embedding"))
    is_masked = any(flag != Const(False) for flag in flags) or any(each.is_a("keras.layers.Masking") for each in layers)
    return network.is_complete and not is_masked and any(each.is_a(*RECURRENT, *others) for each in layers)


def _takes_any_size(network: Network) -> bool:
    """Whether it leaves a size of its input open, or resizes the input itself."""
    made = [each.origin for each in (*network.all_layers, *leaves(network.inputs or NONE)) if each.origin]
    shapes = (call.value(name) for call in made for name in ("shape", "input_shape"))
    is_open = any(NONE in shape.items for shape in shapes if isinstance(shape, Sequence))
    return is_open or any(call.constructs(*_RESIZING) for call in made)

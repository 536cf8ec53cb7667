"""What must learn from data, or set its memory aside, before it is used: preprocessing and TF Lite's interpreter."""

from collections.abc import Iterator

from tf_lint.library import readiness
from tf_lint.library.externals import is_layer_call
from tf_lint.library.program import Program
from tf_lint.library.readiness import ADAPTED, ADAPTS, ALLOCATES, FITS, INTERPRETER, PREDICTS, SCORES
from tf_lint.library.saving import Use
from tf_lint.model.artifacts.artifacts import artifacts
from tf_lint.model.dataset.datasets import dataset_of
from tf_lint.model.lifetimes import has_had, holders, is_later
from tf_lint.model.needs.needs import Unmet, model_runs
from tf_lint.model.network.constructions import callee_name
from tf_lint.model.network.wiring import is_concrete
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import lineage
from tf_lint.trace.paths import open_branches
from tf_lint.trace.references import mentions
from tf_lint.trace.truth import Truth
from tf_lint.trace.values import Symbol, Value

_RESTORERS = ("load_weights", "set_weights", "restore")


def transformer_needs(program: Program) -> Iterator[Unmet]:
    for made in program.calls_of(*readiness.TRANSFORMERS, *readiness.PREDICTORS):
        scaler = made.result
        # With all its steps turned off, or with its words given, it has nothing to learn.
        if program.stores_on(scaler) or any(map(made.argument, ("with_mean", "with_centering", "vocabulary"))):
            continue
        for call in program.calls_on(scaler):
            if call.method in ("transform", "inverse_transform", "predict", "predict_proba", "score") and _lacks(
                call, scaler, program, *readiness.TRANSFORMER_FITS
            ):
                yield Unmet("unfitted", call, word=callee_name(made), related=[made], subject=scaler, cause=scaler)


def adaptation_needs(program: Program) -> Iterator[Unmet]:
    for made in program.calls_of(*ADAPTED):
        layer = made.result
        if not (made.lacks(ADAPTED[made.name or ""]) and made.lacks("weights")) or program.stores_on(layer):
            continue
        # A layer that only splits text needs no vocabulary.
        for call in () if made.argument("output_mode") and made.lacks("output_mode") else _uses(layer, program):
            if has_had(layer, program, call, *ADAPTS) is Truth.NO and not mentions(program, *_RESTORERS):
                message = "unnormalized" if made.name == readiness.NORMALIZATION else "unadapted"
                yield Unmet(message, call, word=callee_name(made), related=[made], cause=layer)


def interpreter_needs(program: Program) -> Iterator[Unmet]:
    for made in program.calls_of(INTERPRETER):
        interpreter = made.result
        for call in program.calls_on(interpreter):
            if call.method in ("set_tensor", "invoke") and _lacks(call, interpreter, program, *ALLOCATES):
                yield Unmet("unallocated", call, word=call.method, related=[made], cause=interpreter)
            elif call.method == "invoke" and (resize := _unallocated_resize(call, interpreter, program)):
                yield Unmet("resized", call, related=[resize], cause=interpreter)
            elif _reads_output(call) and _lacks(call, interpreter, program, "invoke", "get_signature_runner"):
                yield Unmet("uninvoked", call, related=[made], cause=interpreter)


def converter_needs(program: Program) -> Iterator[Unmet]:
    """A model gets integer inputs or outputs only if all of it is quantized, for which the converter needs samples."""
    for file in artifacts(program, Use.CONVERT):
        call, converter = file.call, file.call.receiver
        if converter is None or not (file.network and file.network.is_transparent) or holders(converter, program, call):
            continue
        stores = [each for each in program.stores_on(converter) if not is_later(each, call, converter.origin)]
        settings = {each.name: each for each in stores}
        missing = [name for name in ("optimizations", "representative_dataset") if name not in settings]
        for store in filter(None, map(settings.get, ("inference_input_type", "inference_output_type"))):
            is_integer = isinstance(store.value, Symbol) and store.value.name.endswith("int8")
            if missing and is_integer and store.is_implied_by(call):
                yield Unmet("uncalibrated", call, word=missing[0], related=[store], cause=call.node)


def _lacks(call: Call, value: Value, program: Program, *methods: str) -> bool:
    is_sure = call.receiver is value and has_had(value, program, call, *methods) is Truth.NO
    return is_sure and not holders(value, program, call)


def _uses(layer: Value, program: Program) -> Iterator[Call]:
    """Yields the calls that surely run a layer on data: its own, and those of a model that holds it or is fed by it."""
    calls = [call for call in program.calls_on(layer) if is_layer_call(call) and call.receiver is layer]
    for call in calls:
        if call.values and is_concrete(call.values[0]) and not any(each.via for each in call.callers()):
            yield call
    for run, network in model_runs(program, *FITS, *SCORES, *PREDICTS):
        dataset = dataset_of(run.value("x"), program)
        steps = dataset.calls if dataset and len(dataset.pipelines) == 1 else []
        bodies = [each.body for step in steps for each in step.callbacks if each.body]
        is_mapped = any(step.method == "map" and layer in step.values for step in steps) or any(
            call.place.is_within(body) and not any(open_branches(call.place, body)) for body in bodies for call in calls
        )
        if is_mapped or layer in network.all_certain_layers:
            yield run


def _unallocated_resize(invoke: Call, interpreter: Value, program: Program) -> Call | None:
    calls = [call for call in program.calls_on(interpreter) if not is_later(call, invoke, interpreter.origin)]
    last = [call for call in calls if call.method in ("resize_tensor_input", *ALLOCATES)][-1:]
    is_sure = last and last[0].method not in ALLOCATES and last[0].precedes(invoke) and last[0].is_implied_by(invoke)
    return last[0] if is_sure and not holders(interpreter, program, invoke) else None


def _reads_output(call: Call) -> bool:
    sources = (each.origin for each in lineage(*call.values)) if call.method == "get_tensor" else ()
    return any(each and each.method == "get_output_details" for each in sources)

"""What trains: a call that updates weights, and the loops, tapes and strategies around one."""

from tf_lint.library.program import Program
from tf_lint.library.results import LOSS_SCALER, ONE_DEVICE, OPTIMIZER, STRATEGY, TAPE, V1_OPTIMIZER
from tf_lint.model.network.model_calls import is_model_call
from tf_lint.model.origins import has_untyped_receiver
from tf_lint.model.updates.sessions import GraphRun
from tf_lint.syntax import nodes
from tf_lint.trace.events import Call
from tf_lint.trace.lineage import makers
from tf_lint.trace.memo import remembered
from tf_lint.trace.paths import open_branches
from tf_lint.trace.places import Branch, Loop, Managed, Place

TRAINING_METHODS = ("fit", "fit_generator", "train_on_batch", "train_step")
UPDATE_METHODS = ("apply_gradients", "apply", "minimize", "stateless_apply", "assign_sub")


@remembered
def training_calls(program: Program) -> list[Call]:
    """Returns the calls that update weights, in every run and at any depth, unreachable ones too."""
    calls = program.method_calls(*TRAINING_METHODS, *UPDATE_METHODS, "run", "eval")
    return [call for call in calls if _trains(call, program)]


def first_training(program: Program) -> Call | None:
    """Returns the first call that trains when the file is run as a script. A file that has one is an entry point."""
    return next((call for call in training_calls(program) if call.run is program.main.run and call.is_reachable), None)


@remembered
def training_places(program: Program) -> dict[Place, Call]:
    """Returns each loop, frame and block that trains, with the first call in it that does."""
    places: dict[Place, Call] = {}
    for call in training_calls(program):
        for place in call.place.outward():
            if (isinstance(place, Branch) and place.is_taken is False) or _is_menu(place, call, program):
                break
            places.setdefault(place, call)
    return places


def training_loops(program: Program) -> dict[Loop, Call]:
    """Returns each loop that trains, with the first call in it that does."""
    return {place: call for place, call in training_places(program).items() if isinstance(place, Loop)}


def _trains(call: Call, program: Program) -> bool:
    if call.method in TRAINING_METHODS:
        return is_model_call(call, program)
    if call.method in UPDATE_METHODS:
        return _applies_gradients(call, program)
    return (run := GraphRun.of(call, program)) is not None and run.trains


def _applies_gradients(call: Call, program: Program) -> bool:
    """Whether it updates weights now. In a TF1 graph the same methods only build an op for a session to run."""
    if call.body and call.method != "apply_gradients":
        return False
    # In Keras 2, the class that scales losses only stands for an optimizer.
    if (call.is_method(OPTIMIZER) or call.is_method(LOSS_SCALER)) and not call.body:
        return True
    sources = list(makers(*call.values))
    has_taped_gradients = any(source.is_method(TAPE, "gradient") for source in sources)
    if call.body or call.method != "apply_gradients" or call.is_method(V1_OPTIMIZER):
        return has_taped_gradients
    is_graph = any(each.method == "compute_gradients" or each.name == "tensorflow.gradients" for each in sources)
    return has_untyped_receiver(call, program) and not call.argument("grads") and (has_taped_gradients or not is_graph)


def _is_menu(loop: Place, training: Call, program: Program) -> bool:
    """Whether it is a `while` loop that asks its user what to do, where training is only one of the choices."""
    if not (isinstance(loop, Loop) and isinstance(loop.node, nodes.While) and any(open_branches(training.place, loop))):
        return False
    # An `input` whose answer is dropped only pauses.
    prompts = (call for call in program.calls_of("builtins.input") if call.place.is_within(loop))
    return any(not call.is_discarded for call in prompts)


def tape_around(call: Call) -> Managed | None:
    """Returns the innermost `with GradientTape()` that a call is made in."""
    return next((block for block in call.place.around(Managed) if block.manager.is_a(TAPE)), None)


def distributes(call: Call) -> bool:
    """Whether it is a method of a strategy that, on some branch, spreads over devices."""
    made = (each.origin for each in call.receiver.options) if call.receiver else ()
    return any(each and each.constructs(STRATEGY) and not each.constructs(ONE_DEVICE) for each in made)


def zipped_pairs(update: Call) -> Call | None:
    """Returns the `zip` in `apply_gradients(zip(gradients, variables))`."""
    return update.values[0].origin if update.values and update.values[0].is_made_by("builtins.zip") else None

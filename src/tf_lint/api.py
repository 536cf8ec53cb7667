"""All that a rule imports.

Third-party rules may rely on every name in `__all__`; see docs/plugins.md. The other names are internal, and change.
"""

from tf_lint.config.requirements import Requirement
from tf_lint.config.stack_packages import COMPANIONS
from tf_lint.core.bilingual import listed
from tf_lint.core.edits import Edit, Fix, suiting_keras2
from tf_lint.core.harm import Harm
from tf_lint.core.severity import Severity
from tf_lint.core.spans import Span
from tf_lint.core.spelling import misspelt
from tf_lint.core.test_files import is_test_file
from tf_lint.core.undecided import Reason, Undecided
from tf_lint.core.violations import Violation
from tf_lint.fixes.after_training import show_summary
from tf_lint.fixes.builder import FixBuilder
from tf_lint.fixes.callbacks import add_callbacks
from tf_lint.fixes.code import Code, Part
from tf_lint.fixes.configs import accept_config, entries_for
from tf_lint.fixes.exports import add_version, export_after
from tf_lint.fixes.fresh_names import numbered
from tf_lint.fixes.global_names import rename_global
from tf_lint.fixes.helpers import helper, method_to_function, with_library_names, wrapped
from tf_lint.fixes.inputs import is_input_ignored, put_input_before
from tf_lint.fixes.keras_ops import lambda_to_layer, to_keras_ops, to_layer, twin_of
from tf_lint.fixes.model_paths import change_suffix, export_instead, final_literal
from tf_lint.fixes.moved_paths import move_at_call, replace_suffix, spelled_files
from tf_lint.fixes.names import without_slashes
from tf_lint.fixes.patch import Patch
from tf_lint.fixes.renames import code_for_name, port_argument, port_attribute, port_name
from tf_lint.fixes.schedules import decay_to_schedule
from tf_lint.library import contracts, layers, numerics, removals, stack, table, tf1, tracing
from tf_lint.library.augmentation import (
    ENLARGING,
    IMAGE_DATA_GENERATOR,
    MOVING_LAYERS,
    MOVING_OPS,
    MOVING_OPTIONS,
    RESEEDED_OP,
    RESIZERS,
)
from tf_lint.library.callers import TRANSPARENT_DECORATORS
from tf_lint.library.calls.images import PIXEL_RANGE, imagenet_input, scales_pixels
from tf_lint.library.comparisons import Outcome
from tf_lint.library.datasets import (
    BATCH_CLASSES,
    ORDER_OPTIONS,
    PARALLEL_STEPS,
    PYTHON_BRIDGES,
    SPEED_STEPS,
    STEPS_WITH_FUNCTIONS,
)
from tf_lint.library.externals import is_layer_call
from tf_lint.library.layers import (
    DEFAULT_KERNEL_INITIALIZER,
    INPUT,
    MERGE_FUNCTIONS,
    PROJECTIONS,
    RANDOM,
    RECURRENT,
    REGISTER,
    REGISTRIES,
    TRAINABLE_LISTS,
    VARIABLE_MAKERS,
    WITH_KERNEL,
)
from tf_lint.library.objectives import (
    BETTER_DIRECTIONS,
    CROSSENTROPIES,
    LOGIT_LOSSES,
    LOSS,
    METRIC,
    PLAIN_ERRORS,
    REGRESSION_LOSSES,
    SPARSE_CROSSENTROPY,
    objective_name,
)
from tf_lint.library.ops import GRAPH_GRADIENTS, SOFTMAXES, converts_arguments
from tf_lint.library.pinyin import pinyin_in
from tf_lint.library.preparation import FOLDER_LOADERS, SCALERS, SPLIT, TEXT_INPUTS
from tf_lint.library.program import CallFact, Program
from tf_lint.library.readiness import FITS, RUNS, STEP_LIMITS
from tf_lint.library.results import (
    CALLBACK,
    CONVERTER,
    DATASET,
    GENERATOR,
    LAYER,
    LOSS_SCALER,
    MODEL,
    OPTIMIZER,
    SCHEDULE,
    SEQUENTIAL,
    STRATEGY,
    TAPE,
    V1_OPTIMIZER,
    is_application,
)
from tf_lint.library.saving import (
    ACCEPTED_SUFFIXES,
    HDF5_SUFFIXES,
    INDEX_SUFFIX,
    KERAS_SUFFIX,
    LOAD_MODEL,
    MODEL_SUFFIXES,
    SHELL_CALLS,
    TFJS_COMMAND,
    TFJS_OUTPUTS,
    TFJS_WITHOUT_DEFAULT_OUTPUT,
    WEIGHT_WRITERS,
    WEIGHTS_SUFFIX,
    Format,
    Use,
)
from tf_lint.library.sizes import BATCH, Size, as_int, differ
from tf_lint.library.sorts import Sort
from tf_lint.library.spellings import (
    KERAS2_VERSION,
    ROOTS,
    SUPPORTED,
    VERSIONS,
    Flavor,
    is_within,
    keras_root,
    shortened,
)
from tf_lint.library.tensor import ANY, Content, Padding, Tensor, TensorKind, either, single
from tf_lint.library.tracing import TF_FUNCTION
from tf_lint.model.agreement import is_interchangeable, is_of_one_kind
from tf_lint.model.apis.arguments import (
    OutdatedArgument,
    both_signatures,
    callee_choices,
    first_moved_argument,
    reaches_keras3,
)
from tf_lint.model.apis.dependencies import declared_requirements
from tf_lint.model.apis.legacy import legacy_switches
from tf_lint.model.apis.names import OutdatedName, keras2_libraries, library_imports, mentions_keras
from tf_lint.model.apis.objects import RemovedAttribute, class_of, guessed_class, imported_keras, is_dropped
from tf_lint.model.apis.variables import holds_keras_variables, is_keras_variable, is_listed_layer
from tf_lint.model.apis.verdicts import verdict_on
from tf_lint.model.artifacts.artifacts import Artifact, artifacts
from tf_lint.model.artifacts.class_orders import ClassOrder, listed_names, lookups
from tf_lint.model.artifacts.commands import TfjsCommand
from tf_lint.model.artifacts.fittings import Fitting, data_files, fitting_at, is_raw
from tf_lint.model.artifacts.moves import (
    NEW_SUFFIXES,
    Move,
    left_saved_models,
    model_files,
    move_of,
    move_of_name,
    project_uses,
    readers_of,
)
from tf_lint.model.artifacts.refusals import is_path_refused
from tf_lint.model.artifacts.round_trips import saved_networks
from tf_lint.model.artifacts.saved_classes import is_never_rebuilt, saving_of
from tf_lint.model.artifacts.servings import Intake, Serving
from tf_lint.model.artifacts.sources import blueprint, is_alike
from tf_lint.model.artifacts.weights import WrongFile, changed_activation, weight_transfers
from tf_lint.model.contracts.attributes import UnknownAttribute
from tf_lint.model.contracts.bindings import UnmatchedArgument
from tf_lint.model.contracts.kinds import MisplacedKind
from tf_lint.model.contracts.names import UndefinedName
from tf_lint.model.contracts.owners import needs_no_arguments
from tf_lint.model.contracts.things import thing_of
from tf_lint.model.contracts.values import RefusedValue
from tf_lint.model.dataset.datasets import Dataset, dataset_of, whole_number
from tf_lint.model.dataset.generators import (
    is_endless_generator,
    is_generator,
    is_python_feed,
    shuffles_as_it_generates,
)
from tf_lint.model.dataset.pipelines import Pipeline, inputs_of, kind_of, may_be_step, performs, pipelines_of
from tf_lint.model.dataset.purity import (
    calls_made_by,
    can_be_parallel,
    can_run_ahead,
    is_pure,
    is_python_bridge,
    only_picks_fields,
    uses_state,
)
from tf_lint.model.dataset.steps import Step, span_of
from tf_lint.model.dataset.uses import DatasetUse, data_arguments
from tf_lint.model.doubts import step_reason, undecided, unknown_input, unknown_op
from tf_lint.model.feeding.arrays import FeedMismatch
from tf_lint.model.feeding.class_runs import sorted_by_class
from tf_lint.model.feeding.contents import NotNumbers, StrayId
from tf_lint.model.feeding.interpreters import LiteDtype, LiteShape
from tf_lint.model.feeding.labels import LabelMismatch, Spread
from tf_lint.model.feeding.predictions import Prediction, is_prediction, is_scorer
from tf_lint.model.feeding.scorings import Scoring, batch_size
from tf_lint.model.feeding.signatures import SignatureDtype, SignatureShape
from tf_lint.model.feeding.weights import WeightMismatch
from tf_lint.model.guesses import (
    counts_epochs,
    is_epsilon,
    is_version_guarded,
    names_a_complaint,
    names_a_mask,
    names_a_seed,
    names_a_use_of_weights,
    sounds_like_shuffling,
    speaks_of_tracing,
)
from tf_lint.model.needs.batch_sizes import StaticBatchSize
from tf_lint.model.needs.connections import Disconnection
from tf_lint.model.needs.counts import WrongCount
from tf_lint.model.needs.keys import UnknownKey
from tf_lint.model.needs.lambdas import UnloadableLambda
from tf_lint.model.needs.readiness import NotReady
from tf_lint.model.needs.slopes import MissingGradient
from tf_lint.model.network.classes import constructions_of, is_abstract, own_stores, subclasses
from tf_lint.model.network.constructions import callee_name, forward_pass, is_in_layer, makes_layer
from tf_lint.model.network.model_calls import (
    ModelCall,
    has_own_step,
    is_model_call,
    is_model_step,
    is_only_part,
    is_scored,
)
from tf_lint.model.network.networks import Assembly, Network, Style, network_of
from tf_lint.model.network.serialization import COMMON_KEYS, Serializable
from tf_lint.model.network.state import Switch
from tf_lint.model.network.wiring import is_concrete, layer_calls, upstream
from tf_lint.model.objects import attachments, escapes
from tf_lint.model.optional import defaults_to_none, includes_none
from tf_lint.model.origins import has_untyped_receiver, is_foreign, is_from_unknown_library, is_uniform
from tf_lint.model.style.docstrings import Docstring, decorator_words, docstring_of
from tf_lint.model.style.names import is_public, module_name, snake_case
from tf_lint.model.style.objectives import CustomObjective
from tf_lint.model.tensors.assertions import FailedAssertion
from tf_lint.model.tensors.batches import Feed, features_of, labels_of
from tf_lint.model.tensors.comments import spelled
from tf_lint.model.tensors.inference import inference_of, tensor_of
from tf_lint.model.tensors.keras_tensors import direct_call_around, ops_in_blocks, passes_symbolic, refuses_symbolic
from tf_lint.model.tensors.kinds import holds_symbolic, is_array, is_tensor, tensor_kind
from tf_lint.model.tensors.lines import ShapedLine
from tf_lint.model.tensors.mismatches import Mismatch
from tf_lint.model.tensors.regrouping import first_input, operation_name, regrouped, trail
from tf_lint.model.tensors.seeds import locator_of, shape_comments
from tf_lint.model.tensors.survey import all_steps
from tf_lint.model.traced.compiled import tensor_count
from tf_lint.model.traced.functions import GraphCall
from tf_lint.model.traced.numbers import began_as_number, changing_loops, is_python_number, updated_target
from tf_lint.model.traced.reads import values_read
from tf_lint.model.traced.traceable import eager_only_call, is_traceable, is_traceable_in_importers
from tf_lint.model.traced.traced import Traced
from tf_lint.model.traced.tracers import (
    Tracer,
    has_unknown_decorator,
    is_init_scope,
    is_switched_off_by_import,
    is_tf_function,
    is_traced,
)
from tf_lint.model.training.callbacks import CHECKPOINT, EARLY_STOPPING, PLATEAU
from tf_lint.model.training.compiles import Compile, Objective
from tf_lint.model.training.gradients import Gradient
from tf_lint.model.training.logs import unnumbered
from tf_lint.model.training.outputs import layer_behind
from tf_lint.model.training.policies import MIXED_POLICIES, SET_POLICY, mixed_policy, policy_name
from tf_lint.model.training.rates import steady_rate
from tf_lint.model.training.seeds import KERAS_SEED, SEED_SETTERS, Seeding, sets_seed, surely_sets_seed
from tf_lint.model.training.trainings import Fit, Training, is_experiment
from tf_lint.model.updates.calls import distributes, first_training, tape_around, training_loops, training_places
from tf_lint.model.updates.sessions import GraphRun
from tf_lint.source.source import Kind
from tf_lint.subscriptions import Context, rule
from tf_lint.syntax import nodes
from tf_lint.syntax.questions import (
    dotted_name,
    is_docstring,
    is_number,
    last_name,
    string_of,
    variable_name_for,
    word_of,
)
from tf_lint.syntax.scopes import BoundName, target_names
from tf_lint.syntax.tree import Tree, main_guard, structure, uses_of, walk
from tf_lint.trace.binding import Signature
from tf_lint.trace.definitions import Class, Function, function_of
from tf_lint.trace.events import Argument, Call, ClassDefined, Event, LoopEntered, Operation, Store
from tf_lint.trace.imports import imported_modules
from tf_lint.trace.lineage import earliest, is_from, leaves, lineage, makers, operands, operands_and_index, root_symbol
from tf_lint.trace.memo import remembered
from tf_lint.trace.paths import (
    handlers_around,
    in_force,
    is_handled,
    is_version_tested,
    may_stop,
    open_branches,
    tested_around,
)
from tf_lint.trace.places import Branch, Frame, Loop, Managed, Place, RunKind
from tf_lint.trace.references import handed_functions, hands_on_function, hands_on_method, mentions, owners_of_handed
from tf_lint.trace.sites import meeting_site
from tf_lint.trace.text import HOLE, NUMBER, text_of
from tf_lint.trace.truth import Truth
from tf_lint.trace.values import (
    NONE,
    Carried,
    Computed,
    Const,
    Container,
    Element,
    Instance,
    Item,
    Mapping,
    Member,
    OneOf,
    Parameter,
    ProjectModule,
    Result,
    Sequence,
    Symbol,
    Term,
    Unknown,
    Value,
    constant,
)

__all__ = [
    "Call",
    "ClassDefined",
    "Context",
    "DatasetUse",
    "Harm",
    "ModelCall",
    "Reason",
    "Severity",
    "Span",
    "Truth",
    "Undecided",
    "Violation",
    "constant",
    "rule",
]

"""Tells which calls read settings."""

from tf_lint.trace.definitions import Function
from tf_lint.trace.events import Call
from tf_lint.trace.interpreter.functions import Actuals, invoke
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.interpreter.settings import files, holders, ini, options
from tf_lint.trace.values import Term, Unknown, Value

# These only record the settings that they are given.
_LOGGERS = frozenset(
    {"loguru.logger.debug", "loguru.logger.info", "mlflow.log_params", "wandb.config.update", "wandb.init"}
    | {"yaml.dump", "yaml.safe_dump"}
)


def settings_from(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    """Returns the result of a library call that declares or reads settings, and None for any other."""
    name = call.name or ""
    if name in _LOGGERS:
        call.why_opaque = None
    if language := files.language_of(call):
        return files.loaded_settings(machine, call, language)
    if isinstance(call.receiver, Term) and ini.is_ini(call.receiver):
        return ini.call_on_ini(machine, call, call.receiver)
    if name == "hydra.compose":
        return files.composed_settings(machine, call)
    if name.startswith("omegaconf.OmegaConf.") and name not in holders.WRAPPERS:
        return holders.through_omegaconf(call, actuals)
    if name in holders.WRAPPERS:
        return holders.wrapped_settings(machine, call, actuals)
    if name.endswith("config_flags.DEFINE_config_file") and (maker := holders.config_module(machine, call)):
        made = Call(call.node, machine.place, next(machine.clock), maker, [])
        return options.add_flag(machine, call, invoke(machine, maker, None, Actuals(), made) or Unknown())
    if name in ("os.environ.get", "os.getenv"):
        return options.from_environment(machine, call)
    if name in ("typer.run", "fire.Fire"):
        machine.commands += actuals.positional
    if name == "absl.app.run":
        options.import_flags(machine)
    if name.endswith("flags.FLAGS.set_default") and machine.flags:
        options.add_flag(machine, call, Unknown())
    if "flags.DEFINE_" in name:
        return options.define_flag(machine, call)
    return options.parsed_arguments(machine, call) if call.method in ("parse_args", "parse_known_args") else None


def supplied_to(machine: Machine, function: Function) -> dict[str, Value]:
    """Returns the arguments that a library gives a function which it makes the program's command."""
    if function.decorators:
        return options.command_arguments(machine, function) | files.hydra_arguments(machine, function)
    return options.typer_arguments(machine, function) if function in machine.commands else {}

"""Objects that hold settings: pydantic's models, and the dicts of `ml_collections` and its like."""

from tf_lint.syntax import nodes
from tf_lint.syntax.scopes import target_names
from tf_lint.trace.defaults import Setting
from tf_lint.trace.definitions import Class, Function
from tf_lint.trace.events import Call
from tf_lint.trace.interpreter import attributes
from tf_lint.trace.interpreter.containers import keywords_of, updated
from tf_lint.trace.interpreter.functions import Actuals
from tf_lint.trace.interpreter.machine import Machine
from tf_lint.trace.interpreter.names import module_member
from tf_lint.trace.interpreter.objects import new_instance
from tf_lint.trace.interpreter.settings.options import as_declared
from tf_lint.trace.interpreter.state import content
from tf_lint.trace.text import text_of
from tf_lint.trace.values import Mapping, ProjectModule, Unknown, Value

WRAPPERS = (
    "ml_collections.ConfigDict", "ml_collections.FrozenConfigDict", "ml_collections.config_dict.ConfigDict",
    "ml_collections.config_dict.create", "easydict.EasyDict", "munch.Munch", "munch.munchify",
    "omegaconf.OmegaConf.create",
)  # fmt: skip
_MODELS = ("pydantic.BaseModel", "pydantic.BaseSettings", "pydantic_settings.BaseSettings")


def wrapped_settings(machine: Machine, call: Call, actuals: Actuals) -> Value | None:
    """Returns what one of the `WRAPPERS` gives."""
    source = call.frame.tree.source
    if not machine.defaults.follows(Setting.at((call.name or "").rpartition(".")[2], source, call.node)):
        return None
    held = Mapping({})
    for given in (*actuals.positional[:1], keywords_of(actuals)):
        held = updated(held, given)
    settings = machine.container(Mapping(held.entries, False, held.merged))
    settings.takes_defaults = True
    return settings


def config_module(machine: Machine, call: Call) -> Function | None:
    """Returns the `get_config` of the file that `DEFINE_config_file` names by default."""
    name = text_of(call.value("default", 1)).exact
    if not name or not machine.defaults.follows(Setting.at(name, call.frame.tree.source, call.node)):
        return None
    source = machine.loader.settings_file(name, machine.tree.source.path)
    found = source and module_member(machine, ProjectModule(source.path), "get_config")
    return found if isinstance(found, Function) else None


def pydantic_object(machine: Machine, cls: Class, call: Call, actuals: Actuals) -> Value | None:
    """Returns an object of a pydantic model, unless a validator or a constructor may change its fields."""
    if not cls.derives_from(*_MODELS) or not call.is_whole or cls.find("__init__") or cls.find("model_post_init"):
        return None
    classes = cls.project_mro[::-1]
    methods = (each for base in classes for each in base.members.values() if isinstance(each, Function))
    if any("validator" in (name or "") for each in methods for name in each.decorator_names):
        return None
    if not machine.defaults.follows(Setting.at(cls.name, cls.tree.source, cls.node.name)):
        return None
    instance = new_instance(machine, cls, call)
    for base in classes:
        for field in (each for each in base.node.body if isinstance(each, nodes.Assign) and each.annotation):
            for name in target_names(field.targets[0]):
                default = base.members.get(name)
                if default and default.origin and default.origin.name == "pydantic.Field":
                    default = default.origin.value("default", 0) if default.origin.lacks("alias") else None
                if name in actuals.keywords:
                    given = as_declared(actuals.keywords[name], field.annotation)
                    # A dict becomes a model, which has more fields and converts those that it is given.
                    value = given if given and not isinstance(content(given), Mapping) else Unknown()
                else:
                    setting = Setting.at(f"{base.name}.{name}", base.tree.source, field)
                    value = machine.defaults.value(setting, as_declared(default, field.annotation))
                attributes.write(machine, instance, name, value, call.node)
    return instance

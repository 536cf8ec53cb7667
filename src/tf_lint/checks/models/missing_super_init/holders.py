"""Classes that derive from a layer but are not used as one, as an agent that holds its networks."""

from tf_lint.api import LAYER, MODEL, Class, Instance, Program, constructions_of, nodes, subclasses, walk


def is_plain_holder(cls: Class, program: Program) -> bool:
    """Returns whether it has methods of its own in the place of `call`, and nothing uses what Keras gives it."""
    base, family = cls.library_base, [cls, *subclasses(cls, program)]
    if base is None or base.name not in (LAYER, MODEL):
        return False
    # A Keras 2 model acts on every layer that is stored on it.
    if base.name == MODEL and not program.is_keras3(base.flavor) and any(map(_may_keep_layers, family)):
        return False
    if any(each.find("call") or each.find("build") for each in family):
        return False
    made = (call.result for each in family for call in constructions_of(each, program))
    objects = (each for each in (*map(program.prototype, family), *made) if isinstance(each, Instance))
    has_own_use = any(cls.own_method(name) and not name.startswith("_") for name in cls.members)
    return has_own_use and not any(_uses_keras(each, program) for each in objects)


def _may_keep_layers(cls: Class) -> bool:
    """Returns whether it stores anything but constants and the parameters of its `__init__`."""
    stores = (each for each in walk(cls.node) if isinstance(each, nodes.Assign))
    kept = (each.value for each in stores if isinstance(each.targets[0], nodes.Attribute))
    given = initializer.signature.positional if (initializer := cls.own_method("__init__")) else ()
    return not all(
        isinstance(each, nodes.Constant) or (isinstance(each, nodes.Name) and each.id in given) for each in kept
    )


def _uses_keras(instance: Instance, program: Program) -> bool:
    names = {*(instance.members or ()), *(call.method for call in program.calls_on(instance) if call.method)}
    return "__call__" in names or any(
        instance.cls.has_attribute(name) and not instance.cls.find(name) for name in names
    )

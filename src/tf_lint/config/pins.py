"""What a project's dependencies say about its TensorFlow and Keras."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tf_lint.config import stack_packages as packages
from tf_lint.config.keras_version import AssumedKeras, Evidence
from tf_lint.config.requirements.requirement import ENVIRONMENTS, Release, Requirement, padded
from tf_lint.config.stack_packages import FIRST_PYTHON_WITH_KERAS_3, FIRST_WITH_KERAS_3, STACK, TENSORFLOW


class Pin(NamedTuple):
    requirement: Requirement
    path: Path

    def says(self, version: int, evidence: Evidence = Evidence.PIN) -> AssumedKeras:
        return AssumedKeras(version, evidence, self.path, self.requirement.name + self.requirement.specifier)


@dataclass(frozen=True, slots=True)
class Pins:
    """No more than bears on findings, so that other edits to a dependency file leave the cache valid."""

    keras: AssumedKeras = AssumedKeras()  # noqa: RUF009
    keras_version: int | None = None
    """None when they leave it open, so that the pins of a folder above may decide."""
    tensorflow_limit: Release | None = None
    """Some installation of the project has a TensorFlow below this release."""
    is_current: bool = False
    """Every installation has at least the newest TensorFlow and Keras that the tables describe."""

    @classmethod
    def of(cls, pins: Iterable[Pin]) -> "Pins":
        relevant = [pin for pin in pins if pin.requirement.name in packages.RELEVANT]
        limit = min(filter(None, (_tensorflow_limit(pin.requirement) for pin in relevant)), default=None)
        answers = [(is_usual, _decide(installed)) for is_usual, installed in _installations(relevant)]
        old, new = ([each for _, each in answers if each and each.version == version] for version in (2, 3))
        usual = [answer for is_usual, answer in answers if is_usual]
        if not new and all(usual) and usual and usual[0]:
            return cls(usual[0], 2, limit)
        # An optional extra for Keras 2 promises that the code runs on it, as `tensorflow>=2.10` does.
        old += filter(None, (_decide([pin]) for pin in relevant if pin.requirement.extra and _is_old(pin.requirement)))
        if old:
            return cls(AssumedKeras(3, Evidence.RANGE, old[0].path, old[0].quote), 3 if new else None, limit)
        if new:
            return cls(new[0], 3, None, all(_is_current(each) for _, each in _installations(relevant)))
        ranges = [pin for pin in relevant if pin.requirement.name in STACK and pin.requirement.floor]
        return cls(ranges[0].says(3, Evidence.RANGE) if ranges else AssumedKeras(), None, limit)

    @property
    def allows_both(self) -> bool:
        return self.keras.evidence is Evidence.RANGE

    def is_tensorflow_below(self, *release: int) -> bool:
        return self.tensorflow_limit is not None and self.tensorflow_limit <= padded(release)


def _installations(pins: Sequence[Pin]) -> Iterator[tuple[bool, list[Pin]]]:
    """Yields whether it is usual (on Linux, with a current Python), and each set of pins that may hold together."""
    required = [pin for pin in pins if not pin.requirement.extra]
    # Some projects leave TensorFlow to their extras, so that users can choose a build. One of those is then needed.
    extras = dict.fromkeys(pin.requirement.extra for pin in pins if pin.requirement.name in STACK)
    optional = [pin for pin in pins if pin.requirement.extra and pin.requirement.name in STACK]
    for extra in [""] if "" in extras or not extras else extras:
        chosen = required + [pin for pin in pins if extra and pin.requirement.extra == extra]
        if all(pin.requirement.only_in is None for pin in chosen):
            yield True, chosen
            continue
        pythons = [pin.requirement for pin in chosen if pin.requirement.name == "python"]
        allowed = [index for index, each in enumerate(ENVIRONMENTS) if _allow(pythons, each.python)]
        oldest = min(FIRST_PYTHON_WITH_KERAS_3, max((ENVIRONMENTS[index].python for index in allowed), default=()))
        for index in allowed or range(len(ENVIRONMENTS)):
            platform, python = ENVIRONMENTS[index]
            held, offered = _holding(chosen, index), _holding(optional, index)
            # Where a marker leaves TensorFlow out, the code that uses it runs only with an extra that brings it.
            is_left_out = offered and not extra and not any(pin.requirement.name in STACK for pin in held)
            for installed in ([*held, pin] for pin in offered) if is_left_out else [held]:
                yield platform == "linux" and python >= oldest, installed


def _holding(pins: Sequence[Pin], environment: int) -> list[Pin]:
    return [pin for pin in pins if pin.requirement.only_in is None or environment in pin.requirement.only_in]


def _allow(pythons: list[Requirement], python: Release) -> bool:
    return not any(each.is_below(*python) or each.is_at_least(python[0], python[1] + 1) for each in pythons)


def _decide(pins: Sequence[Pin]) -> AssumedKeras | None:
    # Keras comes first, since Keras 3 can be installed over an older TensorFlow.
    for names, first in (({"keras"}, (3,)), (TENSORFLOW, FIRST_WITH_KERAS_3)):
        for pin in (pin for pin in pins if pin.requirement.name in names):
            if pin.requirement.is_below(*first):
                return pin.says(2)
        for pin in (pin for pin in pins if pin.requirement.name in names):
            if pin.requirement.is_at_least(*first):
                return pin.says(3)
    return next((pin.says(2) for pin in pins if _rules_out_keras_3(pin.requirement)), None)


def _is_current(pins: Sequence[Pin]) -> bool:
    return all(
        any(pin.requirement.name in names and pin.requirement.is_at_least(*release) for pin in pins)
        for names, release in ((TENSORFLOW, packages.CURRENT_TENSORFLOW), ({"keras"}, packages.CURRENT_KERAS))
    )


def _is_old(pin: Requirement) -> bool:
    return pin.is_below(3) if pin.name == "keras" else pin.name in TENSORFLOW and pin.is_below(*FIRST_WITH_KERAS_3)


def _rules_out_keras_3(pin: Requirement) -> bool:
    if pin.name in packages.ONLY_FOR_KERAS_2:
        return not pin.is_conda_gpu_build
    return pin.name in packages.COMPANIONS and pin.is_below(*packages.COMPANIONS[pin.name])


def _tensorflow_limit(pin: Requirement) -> Release | None:
    return (2, 0, 0, 1) if pin.name in packages.PREVIEWS else pin.limit if pin.name in TENSORFLOW else None

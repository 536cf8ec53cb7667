"""The features that a program parses out of records which it has written itself."""

from collections.abc import Iterator

from tf_lint.core.bilingual import listed
from tf_lint.library.arguments import Arguments
from tf_lint.library.calls.records import PARSERS, declared_by
from tf_lint.library.program import Program
from tf_lint.library.sizes import AtMost, Size, as_int, differ, product
from tf_lint.library.tensor import single
from tf_lint.model.needs.needs import Unmet
from tf_lint.model.tensors.inference import inference_of
from tf_lint.trace.lineage import leaves
from tf_lint.trace.text import is_same_path
from tf_lint.trace.values import Mapping, Primitive, Value

_LISTS = {"bytes_list": "string", "float_list": "float32", "int64_list": "int64"}


def record_needs(program: Program) -> Iterator[Unmet]:
    written = _written_features(program)
    for parser in program.calls_of(*PARSERS) if written else ():
        wanted = parser.value("features")
        for key, value in wanted.entries.items() if isinstance(wanted, Mapping) and wanted.is_exact else ():
            spec, word = value.origin, str(key)
            if not (spec and spec.name == "tensorflow.io.FixedLenFeature" and spec.lacks("default_value", 2)):
                continue
            node = spec.node if spec.is_local else None
            if key not in written:
                keys = list(map(str, written))
                yield Unmet("feature", parser, node, word=word, candidates=keys, details={"keys": listed(keys)})
                continue
            declared = single(declared_by(value, Arguments(parser, inference_of(program))))
            needed = (as_int(product(declared.shape.sizes)), declared.dtype.name if declared.dtype else None)
            held = _held(written[key], program)
            is_known = None not in (*needed, held[1]) and not declared.shape.is_open
            if is_known and (differ(needed[0], held[0]) or needed[1] != held[1]):
                details = {"held": f"{held[0] or '?'} x {held[1]}", "wanted": f"{needed[0]} x {needed[1]}"}
                yield Unmet("feature-kind", parser, node, word=word, details=details)


def _written_features(program: Program) -> dict[Primitive, Value]:
    """Returns the features of the one kind of record that the script writes, if it reads no other file of records."""
    makers = program.calls_of("tensorflow.train.Features")
    writers, readers = (
        program.calls_of(f"tensorflow.{each}") for each in ("io.TFRecordWriter", "data.TFRecordDataset")
    )
    if len({each.node for each in makers}) != 1 or not readers or not all(each.values for each in (*writers, *readers)):
        return {}
    paths = [path for each in readers for path in leaves(each.values[0])]
    is_own = all(any(is_same_path(path, each.values[0]) for each in writers) for path in paths)
    given = [each.value("feature") for each in makers]
    entries = [each.entries for each in given if isinstance(each, Mapping) and each.is_exact]
    is_alike = len(entries) == len(given) and len(set(map(frozenset, entries))) == 1
    return entries[0] if paths and is_own and is_alike else {}


def _held(feature: Value, program: Program) -> tuple[Size, str | None]:
    """Returns how many values a `tf.train.Feature` holds, and their dtype."""
    made = feature.origin
    if not (made and made.name == "tensorflow.train.Feature" and len(made.arguments) == 1):
        return None, None
    values = (inner := made.values[0].origin) and inner.value("value")
    size = inference_of(program).array(values).shape.at(0) if values else None
    return size if isinstance(size, int | AtMost) else None, _LISTS.get(made.arguments[0].keyword or "")

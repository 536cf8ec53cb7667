"""The checks that ruff makes for us. `Settings.ruff_checks` says which of them are on for a file."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from tf_lint.catalog.page import FixStage, Message, Page, Translations
from tf_lint.core.harm import Harm
from tf_lint.core.severity import Severity


@dataclass(frozen=True, slots=True)
class RuffCheck:
    name: str
    clauses: tuple[str, ...]
    summary: Translations
    message: Message
    """`{name}` stands for the flagged text."""
    is_per_file: bool = False
    """Its cause runs through a whole file, so only the first place is reported."""
    harm: Harm = Harm.STYLE
    fix_stage: FixStage = FixStage.ORDINARY


def _both(english: str, chinese: str) -> Translations:
    return {"en": english, "zh": chinese}


def _undocumented(name: str, clause: str, english: str, chinese: str, *, is_named: bool = True) -> RuffCheck:
    advice = {
        "C1": _both("Add one that gives its purpose.", "请添加文档字符串，说明其用途。"),
        "C2": _both(
            "Add one that says what it does, takes and returns.", "请添加文档字符串，说明其功能、参数和返回值。"
        ),
    }
    subject = (
        (f"The {english} `{{name}}`", f"{chinese} `{{name}}` ") if is_named else (f"This {english}", f"该{chinese}")
    )
    summary = _both(f"A {english} has no docstring.", f"{chinese}缺少文档字符串。")
    problem = _both(f"{subject[0]} has no docstring.", f"{subject[1]}缺少文档字符串。")
    return RuffCheck(name, (clause,), summary, Message(problem, advice[clause]))


def _indentation(name: str, english: str, chinese: str) -> RuffCheck:
    problem = _both(english, chinese)
    advice = _both("Indent by four spaces throughout the file.", "请在整个文件中统一使用四个空格缩进。")
    return RuffCheck(name, ("F1",), problem, Message(problem, advice), is_per_file=True)


def _plain(
    name: str,
    clauses: tuple[str, ...],
    problem: Translations,
    advice: Translations,
    fix: Translations | None = None,
    *,
    is_per_file: bool = False,
    fix_stage: FixStage = FixStage.ORDINARY,
) -> RuffCheck:
    return RuffCheck(name, clauses, problem, Message(problem, advice, fix), is_per_file, fix_stage=fix_stage)


RUFF_CHECKS: Mapping[str, RuffCheck] = {
    "N801": RuffCheck(
        "invalid-class-name",
        ("N2",),
        _both("A class is not named in PascalCase.", "类名未使用大驼峰命名。"),
        Message(
            _both("The class name `{name}` is not PascalCase.", "类名 `{name}` 不是大驼峰命名。"),
            _both("Name it like `ImageClassifier`.", "请改为 `ImageClassifier` 这样的形式。"),
            _both("Rename it wherever it is used", "在所有用到它的地方重命名"),
        ),
        fix_stage=FixStage.RENAMES,
    ),
    "N802": RuffCheck(
        "invalid-function-name",
        ("N3",),
        _both("A function or method is not named in snake_case.", "函数或方法名未使用小写加下划线的形式。"),
        Message(
            _both("The function name `{name}` is not snake_case.", "函数名 `{name}` 不是小写加下划线的形式。"),
            _both("Name it like `load_data`.", "请改为 `load_data` 这样的形式。"),
            _both("Rename it wherever it is used", "在所有用到它的地方重命名"),
        ),
        fix_stage=FixStage.RENAMES,
    ),
    "D100": _undocumented("undocumented-public-module", "C1", "module", "模块", is_named=False),
    "D101": _undocumented("undocumented-public-class", "C1", "class", "类"),
    "D102": _undocumented("undocumented-public-method", "C2", "public method", "公共方法"),
    "D103": _undocumented("undocumented-public-function", "C2", "public function", "公共函数"),
    "D104": _undocumented("undocumented-public-package", "C1", "package", "包", is_named=False),
    "D106": _undocumented("undocumented-public-nested-class", "C1", "nested class", "嵌套类"),
    "D419": _plain(
        "empty-docstring",
        ("C1", "C2"),
        _both("The docstring is empty.", "文档字符串为空。"),
        _both("Say what the code is for.", "请写明这段代码的用途。"),
    ),
    "PLR2044": _plain(
        "empty-comment",
        ("C6",),
        _both("The comment is empty.", "注释内容为空。"),
        _both("Remove it.", "请将其删除。"),
        _both("Remove the comment", "删除该注释"),
    ),
    "E101": _indentation("mixed-spaces-and-tabs", "The indent mixes spaces and tabs.", "缩进混用了空格和制表符。"),
    "E111": _indentation(
        "indentation-with-invalid-multiple", "The indent is not a multiple of four.", "缩进不是四的倍数。"
    ),
    "E117": _indentation("over-indented", "The block is indented too far.", "代码块缩进过深。"),
    "W191": _indentation("tab-indentation", "The indent has a tab.", "缩进中含有制表符。"),
    "E501": _plain(
        "line-too-long",
        ("F2",),
        _both("The line is longer than 120 columns.", "该行超过了 120 列。"),
        _both("Break it; a Chinese character counts as two columns.", "请换行；一个汉字按两列计算。"),
    ),
    "I001": _plain(
        "unsorted-imports",
        ("F4",),
        _both("The imports are not grouped and sorted.", "导入语句未分组排序。"),
        _both(
            "Put the standard library first, then third-party and then local modules, with a blank line between.",
            "请按标准库、第三方库、本地模块的顺序分组，各组之间空一行。",
        ),
        _both("Sort the imports", "整理导入语句"),
        fix_stage=FixStage.IMPORTS,
    ),
    # The formatter has no code of its own.
    "FMT001": _plain(
        "unformatted",
        ("F3",),
        _both("The file is not formatted as `ruff format` would.", "该文件不符合 `ruff format` 的格式。"),
        _both("Format it; this is the first line that would change.", "请格式化该文件；此处是第一处需要改动的行。"),
        _both("Format the file", "格式化该文件"),
        is_per_file=True,
        fix_stage=FixStage.FORMAT,
    ),
}


def _page(code: str, check: RuffCheck) -> Page:
    notes = _both("ruff makes this check.", "此项由 ruff 检查。")
    body = {language: f"# {check.name}\n\n{text}\n\n{notes[language]}\n" for language, text in check.summary.items()}
    messages = {"default": check.message}
    page = Page(
        check.name, code, "standard", Severity.CONVENTION, check.harm, check.clauses, {}, messages, check.summary, body
    )
    return replace(page, fix_stage=check.fix_stage)


RUFF_PAGES: Mapping[str, Page] = {check.name: _page(code, check) for code, check in RUFF_CHECKS.items()}
"""The same checks by name, in the form that selectors and wording take."""

"""The entry point: picks a command, and turns whatever goes wrong into a message and an exit code."""

import argparse
import sys
from collections.abc import Callable, Sequence
from importlib import import_module

from tf_lint.catalog.page import Language
from tf_lint.cli.arguments import add_language
from tf_lint.cli.console import Console
from tf_lint.cli.parser import language_of, parser_for
from tf_lint.cli.status import FAILURE, INTERRUPTED, UsageError
from tf_lint.config.errors import SettingsError
from tf_lint.core.bilingual import both, in_language
from tf_lint.engine.request import RunError
from tf_lint.report.phrases import phrase

COMMANDS = {
    "check": both("Lint Python files and notebooks, and fix them if asked", "检查 Python 文件和笔记本，并可按要求修复"),
    "migrate": both("Port Keras 2 code to Keras 3", "把 Keras 2 代码迁移到 Keras 3"),
    "rule": both("Explain a rule or a clause, or list all rules", "说明一条规则或条款，或列出所有规则"),
    "baseline": both("Record today's findings, so that only new ones fail", "记录现有问题，此后只有新问题才会导致失败"),
    "report": both("Show how the code stands on each clause of the standard", "逐条显示代码对规范的符合情况"),
    "init": both("Turn the standard on, with a baseline and a hook if asked", "写入启用规范的设置，并可添加基线和钩子"),
    "shapes": both("Show each layer's output shape, without running the file", "不运行文件，显示各层的输出形状"),
}


def main(argv: Sequence[str] | None = None, serve: Callable[[], int] | None = None) -> int:
    """Returns the exit code. `serve` runs the language server."""
    try:
        return _guarded(list(sys.argv[1:] if argv is None else argv), serve)
    except UsageError:  # Standard error cannot be written either.
        return FAILURE


def _guarded(argv: list[str], serve: Callable[[], int] | None) -> int:
    language = language_of(argv)
    errors = Console(sys.stderr, language)
    try:
        return _dispatch(argv, serve, language)
    except (RunError, SettingsError, UsageError) as error:
        errors.note("error", in_language(error, language))
    except KeyboardInterrupt:
        return INTERRUPTED
    except Exception:
        import traceback

        # Python's own exit code would be 1, which means "there are findings".
        errors.note("error", phrase("crash", language))
        errors.write(traceback.format_exc())
    return FAILURE


def _dispatch(argv: list[str], serve: Callable[[], int] | None, language: Language) -> int:
    parser = parser_for(language)(
        prog="tf-lint",
        description=both("A linter for TensorFlow and Keras code.", "TensorFlow 和 Keras 代码的检查工具。"),
    )
    parser.add_argument("-V", "--version", action="store_true", help=both("print the version", "显示版本"))
    add_language(parser)
    # The language may come before the command too.
    if first := 2 if argv[:1] == ["--lang"] else 1 if argv and argv[0].startswith("--lang=") else 0:
        argv = [*argv[first : first + 1], *argv[:first], *argv[first + 1 :]]
    commands = parser.add_subparsers(title=both("commands", "命令"), metavar="COMMAND")
    for name, purpose in COMMANDS.items():
        subparser = commands.add_parser(name, help=purpose, description=_sentence(purpose), allow_abbrev=False)
        # Only the chosen command is imported.
        if argv[:1] == [name]:
            command = import_module(f"tf_lint.cli.commands.{name}")
            command.configure(subparser)
            status: int = command.execute(_parse(subparser, argv[1:]))
            return status
    if serve:
        purpose = both("Run the language server, on standard input and output", "在标准输入输出上运行语言服务器")
        subparser = commands.add_parser("server", help=purpose, description=_sentence(purpose), allow_abbrev=False)
        subparser.add_argument(
            "--stdio",
            action="store_true",
            help=both("does nothing; some editors pass it", "没有作用；有些编辑器会传入它"),
        )
        if argv[:1] == ["server"]:
            subparser.parse_args(argv[1:])
            return serve()
    if not parser.parse_args(argv).version:
        Console(sys.stderr).write(parser.format_help())
        return FAILURE
    from importlib.metadata import version

    Console(sys.stdout).write(f"tf-lint {version('tf-lint')}\n")
    return 0


def _sentence(purpose: str) -> str:
    return both(f"{purpose}.", f"{in_language(purpose, 'zh')}。")


def _parse(parser: argparse.ArgumentParser, argv: list[str]) -> argparse.Namespace:
    # Paths may stand between options, but that way of parsing loses what follows `--`.
    return parser.parse_args(argv) if "--" in argv else parser.parse_intermixed_args(argv)

"""The options that several commands share. Each is stored under the name of its field in `Options`."""

import argparse
from dataclasses import fields
from pathlib import Path
from typing import Any

from tf_lint.config.options import LANGUAGES, PRESETS, Options
from tf_lint.core.bilingual import both


def add_run_arguments(parser: argparse.ArgumentParser, default_preset: str = "recommended") -> None:
    """Adds the arguments of a command that lints paths."""
    add_paths(parser)
    rules = parser.add_argument_group(
        both("rules", "规则"),
        both("RULES are comma-separated names, codes or code prefixes.", "RULES 是以逗号分隔的名称、编号或编号前缀。"),
    )
    rules.add_argument(
        "--preset",
        choices=PRESETS,
        help=both(f"the starting set of rules (default: {default_preset})", f"初始的规则集（默认为 {default_preset}）"),
    )
    for flag, purpose in [
        ("--select", both("use these rules instead of the preset", "用这些规则代替预设")),
        ("--extend-select", both("use these rules as well", "额外启用这些规则")),
        ("--ignore", both("turn these rules off", "关闭这些规则")),
    ]:
        rules.add_argument(flag, action="extend", type=_comma_separated, metavar="RULES", help=purpose)

    add_settings_arguments(parser)
    add_running_arguments(parser)


def add_paths(parser: argparse.ArgumentParser) -> None:
    purpose = both("files and folders (default: .)", "文件和目录（默认为 .）")
    parser.add_argument("paths", nargs="*", type=Path, metavar="PATH", help=purpose)


def add_running_arguments(parser: argparse.ArgumentParser) -> None:
    running = parser.add_argument_group(both("running", "运行"))
    add_flag(
        running,
        "--force-exclude",
        both("skip excluded files even when they are named", "即使明确指定，也跳过被排除的文件"),
    )
    add_flag(running, "--no-cache", both("neither read nor write the cache", "不读写缓存"))
    running.add_argument(
        "--cache-dir",
        type=Path,
        metavar="DIR",
        help=both("default: .tf_lint_cache in the project", "默认为项目中的 .tf_lint_cache"),
    )
    running.add_argument(
        "--jobs",
        type=_count,
        metavar="N",
        help=both("worker processes (default: one a core)", "工作进程数（默认每个核心一个）"),
    )


def add_settings_arguments(parser: argparse.ArgumentParser, with_keras_version: bool = True) -> None:
    settings = parser.add_argument_group(both("settings", "设置"))
    source = settings.add_mutually_exclusive_group()
    source.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        help=both("use this settings file for every file", "对所有文件使用这个设置文件"),
    )
    source.add_argument(
        "--isolated", action="store_true", help=both("use no settings file and no baseline", "不使用设置文件和基线")
    )
    add_plugins_flag(settings)
    if with_keras_version:
        purpose = both(
            "the Keras that the code runs on (default: from your pins)",
            "代码所用的 Keras 版本（默认依据项目固定的版本）",
        )
        settings.add_argument("--keras-version", type=int, choices=(2, 3), help=purpose)
    add_language(settings)


def add_plugins_flag(group: "argparse._ActionsContainer") -> None:
    purpose = both("run the plugins that the settings name", "运行设置中指定的插件")
    group.add_argument("--allow-plugins", action="store_true", help=purpose)


def add_language(group: "argparse._ActionsContainer") -> None:
    purpose = both("the language of the output (default: from the locale)", "输出的语言（默认依据系统区域设置）")
    group.add_argument("--lang", dest="language", choices=LANGUAGES, help=purpose)


def add_flag(group: "argparse._ActionsContainer", flag: str, purpose: str) -> None:
    """Adds a flag. When it is absent, the settings file decides."""
    group.add_argument(flag, action="store_true", default=None, help=purpose)


def options_from(arguments: argparse.Namespace) -> Options:
    names = {field.name for field in fields(Options)}
    given: dict[str, Any] = {
        name: tuple(value) if isinstance(value, list) else value
        for name, value in vars(arguments).items()
        if name in names
    }
    return Options(**given)


def _comma_separated(text: str) -> list[str]:
    return text.replace(",", " ").split()


def _count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"must be a whole number above zero, not {text!r}")
    return int(text)

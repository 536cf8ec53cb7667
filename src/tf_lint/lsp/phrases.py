"""What the server itself says, in English and Chinese."""

from tf_lint.catalog.page import Language
from tf_lint.report.phrases import filled

PHRASES: dict[str, tuple[str, str]] = {
    "safe-fix": ("{fix} ({code})", "{fix}（{code}）"),
    "unsafe-fix": ("Unsafe: {fix} ({code})", "不安全：{fix}（{code}）"),
    "suppress-line": ("Suppress {rule} on this line", "在此行忽略 {rule}"),
    "suppress-file": ("Suppress {rule} in this file", "在此文件中忽略 {rule}"),
    "fix-all": ("Apply all of tf-lint's safe fixes", "应用 tf-lint 的全部安全修复"),
    "not-checked": (
        "no findings are shown until this is mended: {detail}",
        "修正以下问题后才会显示检查结果：{detail}",
    ),
    "plugins-ignored": (
        "the plugins of {path} were not run. To run them, trust the workspace in VS Code; "
        "elsewhere, set the initialization option `allowPlugins`.",
        "未运行 {path} 中的插件。若要运行，请在 VS Code 中信任此工作区；其他编辑器请设置初始化选项 `allowPlugins`。",
    ),
}


def say(key: str, language: Language, **values: object) -> str:
    return filled(PHRASES[key], language, values)

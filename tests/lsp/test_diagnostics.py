import json

import pytest
from lsprotocol import types
from support.command import MAGIC_RATE, NAMED_RATE, tf_lint
from support.editor import CAPABLE, DATA, PREFETCHED_DATA, SETTINGS, TRAIN, codes, connect, span
from support.files import write_files

pytestmark = pytest.mark.asyncio(loop_scope="session")

TWO_FINDINGS = TRAIN + "optimizer = keras.optimizers.Adam(0.01)\n"


async def test_on_open_change_save_and_close(editor, project):
    path = project / "train.py"
    editor.open(path, MAGIC_RATE)
    (found,) = await editor.diagnostics(path)
    assert (found.code, found.source, found.range) == ("TF302", "tf-lint", span(2, 34, 2, 38))
    assert found.severity == types.DiagnosticSeverity.Information
    editor.replace(path, NAMED_RATE)
    assert not await editor.diagnostics(path)
    editor.replace(path, MAGIC_RATE)
    await editor.diagnostics(path, ["TF302"])
    editor.save(path)
    await editor.until(lambda: len(editor.published(path)) == 4)
    editor.close(path)
    assert not await editor.diagnostics(path)
    assert [each.name for each in project.iterdir()] == ["tf-lint.toml"]


@pytest.mark.parametrize("settings", [SETTINGS, 'preset = "standard"\n'])
async def test_they_equal_the_command_lines(editor, project, settings):
    text = "import os\n" + TWO_FINDINGS
    path = write_files(project, {"tf-lint.toml": settings, "data.py": DATA, "train.py": text}) / "train.py"
    editor.open(path, text)
    expected = [
        (
            each["code"],
            each["message"],
            span(*(n - 1 for at in ("location", "end_location") for n in each[at].values())),
        )
        for each in json.loads(tf_lint("check", "--output-format", "json", path).out)
    ]
    assert len(expected) >= 2
    assert [(each.code, each.message, each.range) for each in await editor.diagnostics(path)] == expected


async def test_a_related_location_in_a_file_that_is_not_open(editor, project):
    write_files(project, {"data.py": DATA.replace("return", '"🙂"; return')})
    editor.open(project / "train.py", TRAIN)
    (found,) = await editor.diagnostics(project / "train.py")
    (related,) = found.related_information
    assert found.severity == types.DiagnosticSeverity.Warning
    assert related.location == types.Location((project / "data.py").as_uri(), span(4, 17, 4, 41))


async def test_the_baseline_hides_what_it_knows(editor, project):
    path = write_files(project, {"data.py": DATA, "train.py": TRAIN}) / "train.py"
    editor.open(path, TWO_FINDINGS)
    await editor.diagnostics(path, ["TF401", "TF302"])
    assert tf_lint("baseline", project).code == 0
    baseline = project / "tf-lint-baseline.json"
    editor.write(baseline, baseline.read_text())
    await editor.diagnostics(path, ["TF302"])
    (action,) = await editor.actions(path, 0, ["source.fixAll"])
    assert "prefetch" not in editor.after(action)[path.as_uri()]
    editor.write(baseline, "{")
    await editor.until(lambda: editor.messages)
    assert "tf-lint-baseline.json is damaged" in editor.messages[0]


async def test_a_syntax_error_that_the_baseline_hides_is_told(editor, project):
    path = write_files(project, {"old.py": 'print "hello"\n'}) / "old.py"
    tf_lint("baseline", project)
    editor.open(path, path.read_text())
    assert not await editor.diagnostics(path)
    assert "old.py is not fully checked" in editor.messages[0]


async def test_an_unsaved_buffer_counts_for_its_importers(editor, project):
    train, data = project / "train.py", write_files(project, {"data.py": DATA}) / "data.py"
    editor.open(train, TRAIN)
    await editor.diagnostics(train, ["TF401"])
    editor.open(data, DATA)
    editor.type(data, span(4, 44), ".prefetch(1)")
    await editor.diagnostics(train, [])
    editor.close(data)
    await editor.diagnostics(train, ["TF401"])


async def test_a_script_that_loads_a_file_follows_the_one_that_saves_it(editor, project):
    saving = 'import keras\n\nkeras.Sequential().{}("signs.weights.h5")\n'
    write_files(project, {"tf-lint.toml": 'select = ["TF612"]'})
    reader, writer = project / "predict.py", project / "save.py"
    editor.open(reader, 'import keras\n\nkeras.models.load_model("signs.weights.h5")\n')
    await editor.diagnostics(reader, [])
    editor.write(writer, saving.format("save_weights"))
    await editor.diagnostics(reader, ["TF612"])
    editor.open(writer, saving.format("save"))
    await editor.diagnostics(reader, [])


async def test_changes_on_disk_take_effect(editor, project):
    path = project / "train.py"
    editor.open(path, TWO_FINDINGS)
    await editor.diagnostics(path, ["TF302"])
    editor.write(project / "data.py", DATA)
    await editor.diagnostics(path, ["TF401", "TF302"])
    editor.write(project / "tf-lint.toml", SETTINGS + 'ignore = ["TF302"]')
    await editor.diagnostics(path, ["TF401"])
    editor.write(project / "tf-lint.toml", SETTINGS + 'exclude = ["train.py"]')
    await editor.diagnostics(path, [])


async def test_a_changed_file_of_data_is_noticed(editor, project):
    path = project / "train.py"
    editor.write(project / "tf-lint.toml", 'select = ["TF329"]')
    editor.write(project / "houses.csv", "cost,area\n1,2\n")
    editor.open(path, "import keras\nimport pandas as pd\n\npd.read_csv('houses.csv')['price']\n")
    await editor.diagnostics(path, ["TF329"])
    editor.write(project / "houses.csv", "price,area\n1,2\n")
    await editor.diagnostics(path, [])


async def test_a_client_that_does_not_watch_files(project):
    path = write_files(project, {"data.py": DATA}) / "train.py"
    async with connect({}) as editor:
        assert editor.offered.diagnostic_provider is None
        editor.open(path, TRAIN)
        await editor.diagnostics(path, ["TF401"])
        write_files(project, {"data.py": PREFETCHED_DATA})
        await editor.diagnostics(path, [])
        assert not editor.heard(types.CLIENT_REGISTER_CAPABILITY)


async def test_a_client_that_pulls(project):
    train, data = project / "train.py", write_files(project, {"data.py": DATA}) / "data.py"
    workspace = CAPABLE["workspace"] | {"diagnostics": {"refreshSupport": True}}
    async with connect({"textDocument": {"diagnostic": {}}, "workspace": workspace}) as editor:
        assert editor.offered.diagnostic_provider.inter_file_dependencies
        editor.open(train, TRAIN)
        assert codes(await editor.pull(train)) == ["TF401"]
        editor.replace(train, TWO_FINDINGS)
        assert codes(await editor.pull(train)) == ["TF401", "TF302"]
        assert not editor.heard(types.WORKSPACE_DIAGNOSTIC_REFRESH)
        editor.open(data, PREFETCHED_DATA)
        await editor.until(lambda: editor.heard(types.WORKSPACE_DIAGNOSTIC_REFRESH))
        assert codes(await editor.pull(train)) == ["TF302"]
        assert not await editor.pull(project / "closed.py")
        assert not editor.published(train)
        (request,) = editor.heard(types.CLIENT_REGISTER_CAPABILITY)
        assert request.registrations[0].method == types.WORKSPACE_DID_CHANGE_WATCHED_FILES


async def test_several_folders_and_a_file_that_was_never_saved(tmp_path):
    files = {"one/tf-lint.toml": 'select = ["TF401"]', "one/data.py": DATA, "two 项目/tf-lint.toml": SETTINGS}
    write_files(tmp_path, files)
    one, two = tmp_path / "one", tmp_path / "two 项目"
    async with connect(workspace_folders=[types.WorkspaceFolder(each.as_uri(), "") for each in (one, two)]) as editor:
        expected = {one / "a.py": ["TF401"], two / "a.py": ["TF302"], "untitled:Untitled-1": ["TF401"]}
        for target in expected:
            editor.open(target, TWO_FINDINGS)
        assert {target: codes(await editor.diagnostics(target)) for target in expected} == expected
        (related,) = (await editor.diagnostics(one / "a.py"))[0].related_information
        assert related.location.uri == (one / "data.py").as_uri()


async def test_other_languages_are_left_alone(editor, project):
    editor.open(project / "notes.md", "Not Python.", "markdown")
    editor.open(project / "raw.ipynb", "{}", "json")
    editor.open(project / "script.ipynb", MAGIC_RATE)
    await editor.diagnostics(project / "script.ipynb", ["TF302"])
    assert not await editor.actions(project / "notes.md", 0)
    assert not editor.published(project / "notes.md") + editor.published(project / "raw.ipynb")


async def test_the_language_is_the_settings_and_then_the_clients(project):
    path = project / "train.py"
    async with connect(locale="zh-CN") as editor:
        editor.open(path, MAGIC_RATE)
        assert "学习率" in (await editor.diagnostics(path))[0].message
        assert (await editor.actions(path, 2))[-1].title == "在此行忽略 magic-learning-rate"
        assert "反例" in (await editor.hover(path, 2, 35)).contents.value
        editor.write(project / "tf-lint.toml", SETTINGS + 'lang = "en"')
        assert (await editor.actions(path, 2))[-1].title == "Suppress magic-learning-rate on this line"
        assert (await editor.diagnostics(path))[0].message.isascii()


@pytest.mark.parametrize(("encoding", "width"), [("utf-8", 10), ("utf-16", 4), ("utf-32", 3)])
async def test_columns_after_chinese_and_emoji(project, encoding, width):
    path = project / "train.py"
    text = 'import keras\n\f\n# \u2028 \x85\nname = "模型🙂"; keras.optimizers.Adam(0.01)'
    start = 33 + width
    async with connect(CAPABLE | {"general": {"positionEncodings": [encoding]}}) as editor:
        editor.open(path, text)
        assert (await editor.diagnostics(path))[0].range == span(3, start, 3, start + 4)
        assert not await editor.hover(path, 3, start - 1)
        assert (await editor.hover(path, 3, start)).range == span(3, start, 3, start + 4)
        fixed = editor.after((await editor.actions(path, 3))[0])[path.as_uri()]
        assert fixed.endswith('name = "模型🙂"; keras.optimizers.Adam(LEARNING_RATE)')
        editor.type(path, span(3, start, 3, start + 4), "0.0003")
        editor.type(path, span(3, 999), "  # past the end")
        assert (await editor.diagnostics(path))[0].range == span(3, start, 3, start + 6)


async def test_a_byte_order_mark_is_a_column(editor, project):
    editor.open(project / "a.py", "\ufeffimport keras; keras.optimizers.Adam(0.01)\r\n")
    assert (await editor.diagnostics(project / "a.py"))[0].range == span(0, 37, 0, 41)

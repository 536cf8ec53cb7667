"""What the pages of the TF2xx rules say happens on real TensorFlow."""

from contextlib import nullcontext
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from support.linting import check_text
from support.programs import example, fixed, run

FIXTURES = Path(__file__).parents[1] / "fixtures"
SEED = "import keras\nkeras.utils.set_random_seed(3)\n"
ROWS = np.array([[-1.0, 2.0], [3.0, -4.0]], "float32")


def fixture(name):
    return (FIXTURES / name).read_text(encoding="utf-8")


def fixture_fixed(name, unsafe=False):
    return run(fixed(fixture(name), name.partition("/")[0], unsafe))


def rebuilt(instance):
    return type(instance).from_config(instance.get_config())


def fit(layer):
    model = keras.Sequential([layer, keras.layers.Dense(1)])
    model.compile("sgd", "mse")
    return model.train_on_batch(ROWS, ROWS[:, :1])


def test_a_layer_made_in_call_is_new_each_time_and_never_tracked():
    bad, good = (run(example("layer-in-call", heading)) for heading in ("Bad", "Good"))
    assert bad["head"].weights == []
    assert not np.allclose(bad["first"], bad["second"])
    with pytest.raises(ValueError, match=r"singleton tf\.Variables|created in a non-first call"):
        fit(bad["Head"]())
    assert len(good["head"].weights) == 2
    np.testing.assert_array_equal(good["first"], good["second"])


def test_dropout_made_in_call_breaks_training():
    class Noisy(keras.layers.Layer):
        def call(self, x):
            return keras.layers.Dropout(0.5)(x, training=True)

    with pytest.raises(ValueError, match=r"singleton tf\.Variables"):
        fit(Noisy())


@pytest.mark.parametrize(("name", "options"), [("Lazy", {}), ("Attached", {"axis": -1})])
def test_keras_3_refuses_a_layer_attached_in_call(name, options):
    source = fixture("layer-in-call/kinds.py").replace("import tf_keras", "import keras as tf_keras")
    layer = run(source)[name]()
    with pytest.raises(ValueError, match="cannot add new elements of state"):
        layer(ROWS, **options)


def test_hoisting_keeps_results_when_safe_and_runs_when_not():
    name, batch = "layer-in-call/hoisted.py", np.arange(-4.0, 4.0, dtype="float32").reshape(1, 4, 2)
    before, after = run(fixture(name)), fixture_fixed(name)
    for make in (
        lambda names: names["NoConstructor"](),
        lambda names: names["Pooled"](2),
        lambda names: names["retuned"],
    ):
        old, new = make(before), make(after)
        for inputs in (batch, np.tile(batch, (1, 2, 3))):
            np.testing.assert_array_equal(old(inputs), new(inputs))
    net = fixture_fixed(name, unsafe=True)["Net"]()
    assert net(ROWS).shape == (2, 2)
    assert len(net.trainable_weights) == 6


@pytest.mark.parametrize(("heading", "delta"), [("Bad", 1.0), ("Good", 3.0)])
def test_an_argument_that_no_config_records_is_lost(heading, delta):
    assert run(example("missing-get-config", heading))["restored"].delta == delta


def test_every_kind_of_object_is_saved_and_loaded_with_its_generated_config(tmp_path):
    names = fixture_fixed("missing-get-config/written.py", unsafe=True)
    classes = {name: each for name, each in names.items() if isinstance(each, type)}
    dense = keras.layers.Dense(
        2,
        kernel_initializer=names["Filled"](0.25),
        kernel_regularizer=names["Quartic"](0.5),
        kernel_constraint=names["Capped"](2.0),
    )
    model = keras.Sequential(
        [keras.Input((2,)), dense, names["Scale"](2.0, 1.0), names["Tower"](3), names["Unstored"](2)]
    )
    model.compile(keras.optimizers.SGD(names["Fading"](0.001)), names["Power"](3), metrics=[names["Misses"](0.5)])
    model.train_on_batch(ROWS, ROWS)
    model.save(tmp_path / "all.keras")
    loaded = keras.models.load_model(tmp_path / "all.keras", custom_objects=classes)

    np.testing.assert_array_equal(loaded(ROWS), model(ROWS))
    first = loaded.layers[0]
    assert (first.kernel_initializer.level, first.kernel_regularizer.strength, first.kernel_constraint.cap) == (
        0.25,
        0.5,
        2.0,
    )
    assert loaded.loss.exponent == 3
    assert loaded.optimizer.get_config()["learning_rate"]["config"] == {"peak": 0.001}
    assert loaded.get_compile_config()["metrics"][0]["config"]["margin"] == 0.5


def test_a_generated_config_changes_no_result():
    name = "missing-get-config/written.py"
    before, after = run(fixture(name)), fixture_fixed(name)
    np.testing.assert_array_equal(before["Scale"](2.0, 1.0)(ROWS), after["Scale"](2.0, 1.0)(ROWS))
    assert before["Power"](3)(ROWS, -ROWS) == after["Power"](3)(ROWS, -ROWS)


@pytest.mark.parametrize(("heading", "shift"), [("Bad", 0.0), ("Good", 1.0)])
def test_an_argument_that_the_config_omits_is_lost(heading, shift):
    assert run(example("incomplete-get-config", heading))["restored"].shift == shift


def test_a_key_that_the_constructor_refuses_raises():
    faults, others = (run(fixture(f"incomplete-get-config/{name}.py")) for name in ("faults", "no_fix"))
    for instance in (
        faults["Closed"](2),
        faults["Stub"](2),
        others["Derived"](2),
        others["Named"](),
        others["Head"](2.0),
    ):
        with pytest.raises(TypeError, match="Error when deserializing"):
            rebuilt(instance)


def test_a_completed_config_rebuilds_the_object():
    names = fixture_fixed("incomplete-get-config/faults.py", unsafe=True)
    assert rebuilt(names["Gate"](2, 0.5)).rate == 0.5
    assert rebuilt(names["OldStyle"](2, 3)).depth == 3
    assert rebuilt(names["Commented"](0.0, 2.0)).high == 2.0
    assert [rebuilt(names[name](2)).units for name in ("Stub", "Closed", "Unstored")] == [2, 2, 2]


@pytest.mark.parametrize(
    ("rule", "error", "message"),
    [
        ("unregistered-custom-object", TypeError, "Could not locate class 'Double'"),
        ("missing-super-init", RuntimeError, r"forgot to call `super\(\).__init__\(\)`"),
        ("duplicate-layer-name", ValueError, '"block" is used 2 times'),
        ("tf-op-on-keras-tensor", ValueError, "A KerasTensor cannot be used as input to a TensorFlow function"),
    ],
)
def test_the_bad_example_raises_and_the_good_one_runs(rule, error, message):
    with pytest.raises(error, match=message):
        run(example(rule, "Bad"))
    run(example(rule, "Good"))


@pytest.mark.parametrize("use", ["round_trip('.')", "best('best.keras', tf.ones((2, 2)), tf.ones((2, 1)))"])
def test_registering_lets_the_model_load(use):
    source = fixture("unregistered-custom-object/saved.py")
    source = source.replace("ModelCheckpoint(path)", "ModelCheckpoint(path, monitor='loss')")
    with pytest.raises(TypeError, match="Could not locate"):
        run(f"{source}\n{use}\n")
    assert run(f"{fixed(source, 'unregistered-custom-object')}\nloaded = {use}\n")["loaded"].built


def test_a_class_from_an_importable_module_needs_registering_after_keras_3_0(tmp_path, monkeypatch):
    (tmp_path / "own_layers.py").write_text(
        "import keras\nclass Same(keras.layers.Layer):\n    def call(self, x): return x\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    keras.Sequential([keras.Input((2,)), __import__("own_layers").Same()]).save(tmp_path / "same.keras")
    with nullcontext() if keras.__version__.startswith("3.0.") else pytest.raises(TypeError, match="Could not locate"):
        assert keras.models.load_model(tmp_path / "same.keras").built


def test_a_model_without_call_cannot_be_called():
    with pytest.raises(NotImplementedError, match="call"):
        run(example("incomplete-subclass", "Bad"))["Regressor"]()(ROWS)
    assert run(example("incomplete-subclass", "Good"))["Regressor"]()(ROWS).shape == (2, 1)


def test_calling_the_parent_mends_the_layer():
    result = run(fixed(example("missing-super-init", "Bad"), "missing-super-init", unsafe=True))["result"]
    np.testing.assert_array_equal(result, [[2, 2]])


def test_a_tf_variable_on_a_layer_is_not_trained():
    bad, good = (example("untracked-variable", heading) for heading in ("Bad", "Good"))
    layer = run(SEED + bad)["layer"]
    assert (layer.weights, layer.gain.numpy()) == ([], 1.0)
    for mended in (good, bad.replace("tf.Variable", "keras.Variable")):
        assert run(SEED + mended)["layer"].gain.numpy() != 1.0


def test_named_layers_compute_the_same():
    bad = SEED + example("missing-layer-name", "Bad")
    before, after = (run(text)["model"] for text in (bad, fixed(bad, "missing-layer-name", unsafe=True)))
    assert [layer.name for layer in after.layers] == ["features", "hidden_dense", "outputs_add"]
    np.testing.assert_array_equal(before(np.tile(ROWS, 2)), after(np.tile(ROWS, 2)))


def test_keras_3_refuses_a_slash_and_a_repeated_name_in_a_sequential():
    with pytest.raises(ValueError, match="cannot contain character `/`"):
        keras.layers.Dense(1, name="a/b")
    with pytest.raises(ValueError, match="unique names"):
        keras.Sequential([keras.layers.ReLU(name="a"), keras.layers.ReLU(name="a")])


def test_stating_the_default_initializer_keeps_the_weights():
    bad = example("missing-kernel-initializer", "Bad")
    before, after = (run(text)["model"] for text in (bad, fixed(bad, "missing-kernel-initializer")))
    np.testing.assert_array_equal(before.get_weights()[0], after.get_weights()[0])
    assert run(example("missing-kernel-initializer", "Good"))["model"].built


def test_the_added_summaries_show_built_models(capsys):
    fixture_fixed("missing-model-summary/train.py", unsafe=True)
    shown = capsys.readouterr().out
    assert shown.count("Total params") == 2
    assert "unbuilt" not in shown


def test_a_chain_and_its_sequential_compute_the_same():
    chain, stack = (run(SEED + example("prefer-sequential", heading))["model"] for heading in ("Bad", "Good"))
    np.testing.assert_array_equal(chain(np.tile(ROWS, 2)), stack(np.tile(ROWS, 2)))


def test_keras_ops_compute_what_the_tensorflow_ops_meant():
    source = fixture("tf-op-on-keras-tensor/ops.py").replace("import tf_keras\n", "")
    model = run(fixed(source, "tf-op-on-keras-tensor"))["build"]()
    batch = tf.random.normal((2, 3, 4))
    x = model.layers[1](batch) * 2
    expected = tf.nn.relu(tf.concat([tf.reduce_mean(x, axis=1), tf.reduce_max(x[:, 1:], 1)], axis=-1))
    np.testing.assert_allclose(model(batch), expected, atol=1e-2)


def test_softmax_over_one_unit_is_always_one():
    bad = example("single-unit-softmax", "Bad")
    np.testing.assert_allclose(run(bad)["probabilities"], 1)
    assert fixed(bad, "single-unit-softmax", unsafe=True) == example("single-unit-softmax", "Good")
    assert len(np.unique(run(example("single-unit-softmax", "Good"))["probabilities"])) == 4


def test_clearing_the_session_resets_what_keras_holds():
    keras.backend.clear_session()
    bad, good = (run(example("model-built-in-loop", heading))["model"] for heading in ("Bad", "Good"))
    assert (bad.layers[0].name, good.layers[0].name) == ("dense_2", "dense")
    keras.mixed_precision.set_global_policy("mixed_float16")
    keras.backend.clear_session()
    assert keras.mixed_precision.global_policy().name == "float32"


@pytest.mark.parametrize("builder", ["added", "chained"])
def test_a_fixed_name_in_a_loop_raises_from_the_second_pass_on(builder):
    build = run(fixture("duplicate-layer-name/loops.py"))[builder]
    build(1)
    with pytest.raises(ValueError, match="hidden"):
        build(2)


def test_a_layer_with_its_own_dunder_call_works_without_its_parents_constructor():
    assert run(fixture("missing-super-init/own_call.py"))["Head"](2)(3) == 6


def test_a_direct_call_raises_on_symbolic_tensors_and_calling_the_layer_does_not():
    scorer = run(fixture("tf-op-on-keras-tensor/direct_call.py"))["Scorer"]()
    with pytest.raises(ValueError, match="A KerasTensor cannot be used"):
        scorer.unfolded()
    assert scorer.folded()(ROWS).shape == (2,)


def test_gradients_of_symbolic_tensors_come_from_a_tape():
    model = "import keras\nimport tensorflow as tf\nx = keras.Input((2,))\ny = keras.layers.Dense(1)(x)\n"
    symbolic = f"{model}tf.gradients(y, x)\n"
    [finding] = check_text(symbolic, ["tf-op-on-keras-tensor"])
    assert "GradientTape" in finding.advice
    with pytest.raises(RuntimeError, match="not supported when eager"):
        run(symbolic)
    network, rows = keras.Model(*map(run(model).get, "xy")), tf.Variable(ROWS)
    with tf.GradientTape() as tape:
        outputs = network(tf.identity(rows))
    np.testing.assert_allclose(tape.gradient(outputs, rows)[0], network.get_weights()[0][:, 0])


def test_keras_infers_a_config_of_plain_values_but_not_of_every_object():
    shift = run(fixture("missing-get-config/inferred.py"))["Shift"]
    assert shift.from_config(shift(3).get_config()).offset == 3
    with pytest.raises(NotImplementedError, match="get_config"):
        shift(np.ones(2)).get_config()


def test_a_helper_trains_in_a_functional_model_but_not_in_the_layer_that_calls_it():
    names = run(fixture("layer-in-call/shared_builder.py"))
    layer = names["Projection"]()
    layer(ROWS)
    assert (len(names["model"].trainable_weights), len(layer.trainable_weights)) == (4, 0)


def test_a_config_is_completed_only_where_that_makes_it_load():
    names = run(fixed(fixture("incomplete-get-config/clashing_base.py"), "incomplete-get-config"))
    floored, halving = names["Floored"], names["Halving"]
    assert floored.from_config(floored(0.1, 10, 0.5, 0.01).get_config()).floor == 0.01
    with pytest.raises(TypeError, match="multiple values"):
        halving.from_config({**halving(0.1, 2).get_config(), "epochs": 2})


@pytest.mark.skipif(keras.__version__.startswith("3.0."), reason="the page says this of later releases")
def test_a_model_loses_the_optional_argument_that_a_layer_keeps():
    shift = run(fixture("missing-get-config/inferred.py").replace("layers.Layer", "Model"))["Shift"]
    assert rebuilt(shift(3)).offset == 1


def test_only_keras2_loads_a_lambda_layer_without_its_function():
    text = fixture("unregistered-custom-object/keras2_lambda.py")
    np.testing.assert_allclose(run(f"{text}model = with_bytecode()")["model"](ROWS), ROWS / 2)
    with pytest.raises((TypeError, ValueError), match="halve"):
        run(f"{text}as_activation()")


def test_a_holder_works_without_its_parents_constructor_until_it_uses_keras():
    names = run(fixture("missing-super-init/holders.py"))
    for name in ("Player", "Team"):
        assert names[name]().choose(ROWS).shape == (2, 2)
    for name in ("Learner", "Called", "OldTeam"):
        with pytest.raises((AttributeError, RuntimeError)):
            names[name]().choose(ROWS)


def test_only_tensorflows_savers_keep_an_untracked_variable(tmp_path):
    program = run(example("untracked-variable", "Bad"))
    model, layer = program["model"], program["layer"]
    model.save_weights(tmp_path / "model.weights.h5")
    checkpoint = tf.train.Checkpoint(layer=layer)
    saved = checkpoint.write(str(tmp_path / "checkpoint"))
    tf.saved_model.save(layer, str(tmp_path / "export"))
    layer.gain.assign(7.0)
    model.load_weights(tmp_path / "model.weights.h5")
    assert layer.gain.numpy() == 7.0
    checkpoint.read(saved)
    assert layer.gain.numpy() == tf.saved_model.load(str(tmp_path / "export")).gain.numpy() == 1.0


def test_a_config_is_safely_completed_only_if_its_inherited_keys_are_taken():
    text = fixture("incomplete-get-config/inherited_keys.py")
    names = run(fixed(text, "incomplete-get-config"))
    restored = rebuilt(names["PassesKeyOn"](limit=3.0, level=2.0))
    assert (restored.limit, restored.level) == (3.0, 2.0)
    for name, key in (("Misnamed", "first_level"), ("KeepsRefusedKey", "first_level"), ("SetsKeyItself", "level")):
        with pytest.raises((TypeError, ValueError), match=key):
            rebuilt(names[name]())
    matched = run(text.replace('"first_level":', '"level":'))
    assert rebuilt(matched["KeepsRefusedKey"](2.0)).first_level == 2.0


def test_loading_replaces_initial_weights_and_the_input_tensor(tmp_path):
    names = run(fixture("incomplete-get-config/replaced_by_loading.py"))
    preset = keras.Sequential([keras.Input((2,)), names["Preset"]([np.array([3.0, 4.0])])])
    for model in (preset, names["Trunk"](keras.Input((2,)))):
        model.save(tmp_path / "model.keras")
        custom = {name: names[name] for name in ("Preset", "Trunk")}
        restored = keras.models.load_model(tmp_path / "model.keras", custom_objects=custom)
        np.testing.assert_allclose(restored(np.ones((1, 2))), model(np.ones((1, 2))))


def test_an_own_function_with_a_built_in_name_needs_registering():
    text = fixture("unregistered-custom-object/built_in_name.py")
    with pytest.raises((TypeError, ValueError), match="swish"):
        run(f"{text}as_activation()")
    assert run(f"{text}model = as_hdf5_loss()")["model"].built
    mended = run(f"{fixed(text, 'unregistered-custom-object')}model = as_activation()")
    assert mended["model"].layers[0].activation is mended["swish"]


def test_a_folded_or_retired_argument_is_not_lost():
    names = run(fixture("incomplete-get-config/not_lost.py"))
    assert [rebuilt(names[name](seconds=2, rate=8)).size for name in ("Window", "Hop")] == [16, 16]
    assert rebuilt(names["Retired"](0.3, fused=True, cache=False)).slope == 0.3
    assert rebuilt(names["AppliedTwice"](1, 3)).size != 3
    assert rebuilt(names["AlsoUsed"](rate=2)).step != 0.5


def test_a_keras_2_model_without_its_constructor_holds_numbers_but_no_layer():
    classes = run(fixture("missing-super-init/keras2_builder.py"))
    assert classes["Generator"](2).build_model().layers
    with pytest.raises(RuntimeError, match="super"):
        classes["Critic"](2)

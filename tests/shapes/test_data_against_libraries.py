"""Holds what is known of data against the libraries that make it. DATA_CHAINS says how many random chains are run."""

import os
import random
import sys
import warnings
from collections import Counter
from itertools import combinations
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
import tensorflow as tf
from PIL import Image
from support.random_data import PRELUDE, chain, filled, listed

from tf_lint.config.resolver import Resolver
from tf_lint.index.saved import SavedFiles
from tf_lint.library.kernels import REFUSED
from tf_lint.library.program import Program
from tf_lint.library.sizes import Count, differ
from tf_lint.library.tensor import ANY, Tensor, tensors
from tf_lint.model.tensors.inference import inference_of
from tf_lint.model.tensors.operations import failed_operations
from tf_lint.model.tensors.survey import called_steps
from tf_lint.project.project import Project
from tf_lint.project.snapshot import Snapshot
from tf_lint.syntax import nodes

CHAINS = int(os.environ.get("DATA_CHAINS", "200"))
FIRST = int(os.environ.get("DATA_SEED", "0"))

HELPERS = """\
import json
frame = pd.read_csv(hide("table.csv"))
table = pd.read_csv("table.csv")
plans = pd.read_csv("plans.csv")
words = ["a b c", "c d", "a"]
picture = Image.open("images/a/0.png")
colours = cv2.imread("images/a/0.png")
decoded = tf.io.decode_png(tf.io.read_file("images/a/0.png"), channels=3)
pairs = Dataset.from_tensor_slices((np.ones((12, 3), "float32"), np.arange(12)))
iris = datasets.load_iris()
from sklearn import impute
from sklearn.cluster import KMeans
from sklearn.compose import make_column_transformer
from sklearn.naive_bayes import GaussianNB
fitted, encoder = linear_model.Ridge(), preprocessing.LabelEncoder()
fitted.fit(iris.data, iris.target), encoder.fit(iris.target)
from_images = keras.utils.image_dataset_from_directory
def windows(series, width):
    rows = []
    for start in range(len(series) - width):
        rows.append(series[start : start + width])
    return np.array(rows)
def rows():
    for _ in range(hide(4)):
        yield np.ones((2, 3), "float32"), np.random.randint(0, 3)
def tokenizer(**options):
    made = Tokenizer(**options)
    made.fit_on_texts(words)
    return made
def spec(*sizes, dtype=tf.float32):
    return tf.TensorSpec(sizes, dtype)
def record():
    feature = tf.train.Feature(float_list=tf.train.FloatList(value=[1, 2]))
    return tf.train.Example(features=tf.train.Features(feature={"a": feature})).SerializeToString()
def slope(x):
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = x * x
    return tape.gradient(y, x)
def slopes(x):
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = x[:, :1] * 2
    return tape.batch_jacobian(y, x)
def pairs_of(series):
    inputs, targets = [], []
    for start in range(3, len(series)):
        inputs.append(series[start - 3 : start])
        targets.append(series[start])
    return np.array(inputs), np.array(targets)
stack = tf.ones((2, 8, 6, 3))
def rolled(x, width):
    for _ in range(hide(3)):
        x = np.concatenate([x[:, 1:], np.ones((2, width))], axis=1)
    return x
def edited():
    rows = pd.read_csv("table.csv", usecols=["y", "a"])
    rows["c"], rows["a"] = 1, 2
    rows[["d", "e"]] = 0
    wide, labels = rows.to_numpy(), rows.pop("y")
    rows.drop("d", axis=1, inplace=True)
    return wide, labels, rows.values, rows.iloc[:, 1:], rows * 2
class Halving(keras.Model):
    def call(self, x):
        return x[:, ::2]
def predicted(x):
    return keras.Sequential([keras.Input((3,)), layers.Dense(2)]).predict_on_batch(x)
"""

# Of each of these, something must be known.
KNOWN = """\
cv2.GaussianBlur(colours, (0, 0), 3)
tf.image.resize(hide(decoded), (5, 6))[:2] | np.concatenate([tf.image.resize(hide(decoded), (5, 6))] * 2)
datasets.load_iris(return_X_y=True) | iris.data | iris["target"] | datasets.load_wine(return_X_y=True)
datasets.load_digits(return_X_y=True) | datasets.load_digits().images | datasets.load_breast_cancer(return_X_y=True)
datasets.load_diabetes(return_X_y=True) | datasets.load_iris(as_frame=True).data.values | iris.target[:100]
datasets.make_classification(200, 8, n_informative=5, n_classes=3) | datasets.make_regression(n_features={n})
datasets.make_blobs(30, centers={n}) | datasets.make_moons(40) | datasets.make_circles()
train_test_split(iris.data, iris.target, test_size=0.{n}) | train_test_split(iris.data, train_size=0.{n})
train_test_split(frame, frame["y"], test_size={n}) | train_test_split(hide(iris.data), hide(iris.target), test_size=0.2)
preprocessing.LabelEncoder().fit_transform(iris.target) | preprocessing.LabelBinarizer().fit_transform(iris.target)
preprocessing.OneHotEncoder().fit_transform(iris.target.reshape(-1, 1)).toarray() | pd.get_dummies(iris.target).values
decomposition.PCA({n}).fit_transform(iris.data) | CountVectorizer().fit_transform(["ab cd", "ab"]).toarray()
keras.utils.to_categorical(iris.target) | np.zeros(len(np.unique(iris.target))) | np.zeros(iris.target.max() + 1)
frame[["a", "b"]] | frame["a"].values | hide(frame)[["a", "b"]].to_numpy() | frame.iloc[:, :{n}] | frame.iloc[:, -1]
frame.loc[:, ["a", "y"]] | frame[["a", "b", "y"]].drop(columns="y") | frame.drop("y", axis=1) | frame[frame["a"] > 3]
frame[["a", "b"]].dropna().fillna(0).reset_index(drop=True) | frame.copy().pop("y") | frame["y"].map(float).tolist()
(frame[["a", "b"]] - frame[["a", "b"]].mean()) / 2 | frame[["a", "b"]].astype({t}).values | pd.concat([frame, frame])
(frame[:-{n}], frame[{n}:], frame.sample(frac=1)) | pd.read_csv("table.csv", usecols=["a", "b"]) | pd.Series([1, 2])
pd.DataFrame(iris.data) | pd.DataFrame(dict(a=[1], b=[2])) | windows(frame[["a", "b"]].values, {n})
windows(np.ones(9), {n}) | np.loadtxt(hide("table.csv"), delimiter=",", skiprows=1)[:, 0:{n}]
np.genfromtxt("table.csv", delimiter=",", usecols=(0, 1))
keras.utils.img_to_array(keras.utils.load_img("images/a/0.png", target_size=({n}, 5))) / 255
np.array(keras.utils.load_img("images/a/0.png", color_mode="grayscale", target_size=(5, {n})))
np.asarray(picture.convert("L").resize(({n}, 5))) | np.array(picture.resize((5, {n})).convert("RGB").rotate(9))
np.array(picture.resize((5, {n}))) | np.array(ImageOps.fit(ImageOps.grayscale(picture), ({n}, 5)))
np.array(Image.fromarray(colours)) | colours | colours[..., ::-1] | cv2.resize(colours, ({n}, 5))
cv2.cvtColor(colours, cv2.COLOR_BGR2RGB) | cv2.flip(colours, 1)
cv2.resize(cv2.imread("images/a/0.png", cv2.IMREAD_GRAYSCALE), (5, {n})) | cv2.cvtColor(colours, cv2.COLOR_BGR2GRAY)
cv2.resize(np.ones((4, 4, 1)), (2, {n})) | decoded | tf.io.decode_image(tf.io.read_file("images/a/0.png"), 3)
tf.image.resize(decoded, ({n}, 5)) / 127.5 - 1 | tf.image.resize(decoded[None], [5, {n}], "nearest")
tf.image.rot90(decoded) | tf.image.resize_with_pad(decoded, 5, 6) | tf.image.resize_with_crop_or_pad(decoded, {n}, 5)
tf.image.flip_up_down(decoded) | tf.image.random_crop(decoded, (2, {n}, 3)) | tf.image.rgb_to_grayscale(decoded)
tf.image.convert_image_dtype(decoded, tf.float32) | keras.applications.xception.preprocess_input(colours * 1.0)
keras.applications.vgg16.preprocess_input(colours * 1.0) | keras.applications.efficientnet.preprocess_input(colours)
predicted(np.ones(({n}, 3))) | keras.utils.pad_sequences(tokenizer(num_words=3).texts_to_sequences(words), maxlen={n})
keras.utils.pad_sequences([[1], [2, 3]], {n}) | tokenizer(num_words=5).texts_to_matrix(words)
layers.TextVectorization(9, output_sequence_length={n}, vocabulary=["a"])(tf.constant(words))
layers.StringLookup(vocabulary=["a", "b"], output_mode="one_hot")(tf.constant([["a"], ["c"]])) | tf.strings.lower(words)
layers.IntegerLookup(vocabulary=[7, 8])(tf.constant([8, 2])) | tf.io.decode_raw(tf.constant("ab"), tf.uint8)
tf.io.parse_single_example(record(), dict(a=tf.io.FixedLenFeature([2], tf.float32)))
keras.utils.image_dataset_from_directory("images", image_size=({n}, 5), class_names=["a", "b"])
from_images("images", label_mode="binary", color_mode="grayscale", image_size=(5, 5), batch_size=None)
from_images("images", label_mode="categorical", class_names=["a", "b"], image_size=(5, 5))
keras.utils.text_dataset_from_directory("images", label_mode=None)
keras.utils.audio_dataset_from_directory("images", output_sequence_length=4)
keras.utils.timeseries_dataset_from_array(iris.data, iris.target, {n})
TimeseriesGenerator(iris.data, iris.target, {n})
ImageDataGenerator(rescale=1 / 255).flow_from_directory("images", ({n}, 5), classes=["a", "b"])
ImageDataGenerator().flow_from_directory("images", (5, 5), "grayscale", class_mode="binary")
next(ImageDataGenerator().flow(np.ones((4, 2, 2, 3)), np.ones((4, {n})))) | rows() | next(iter(pairs.batch({n})))
pairs.batch({n}, drop_remainder=True).unbatch().batch(2).rebatch(3)
pairs.map(lambda x, y: (dict(x=x[:{n}]), [y, y])).padded_batch(2) | pairs.enumerate()
pairs.concatenate(pairs).filter(lambda x, y: y < 2).take(2) | pairs.as_numpy_iterator()
Dataset.zip((pairs, Dataset.range(3)))
Dataset.range(9).window(4, 1, drop_remainder=True).flat_map(lambda part: part.batch(4))
Dataset.list_files("images/a/*.png") | Dataset.from_tensor_slices(dict(a=[1, 2], b=iris.data[:2]))
pairs.interleave(lambda x, y: Dataset.from_tensor_slices(x))
Dataset.from_generator(rows, output_signature=(spec(None, 3), spec(dtype=tf.int32)))
Dataset.from_generator(rows, (tf.float32, tf.int64), ((2, 3), ()))
table.sample(frac=0.{n}) | np.resize(iris.data, ({n}, 2)) | layers.Layer().add_weight() | table.y
np.linspace(0, np.pi, {n}) | keras.activations.get("relu")(stack)
keras.utils.pad_sequences([np.tile(hide(1), hide((2, 3))) for _ in hide("ab")])
table | table.assign(c=1) | np.loadtxt("table.csv", delimiter=",", skiprows=1) | pd.read_json("records.json")
np.load("arrays.npz")["x"] | np.load("array.npy") | pairs_of(np.ones((20, {n}))) | pairs_of(frame.dropna()["a"].values)
tf.data.experimental.make_csv_dataset("table.csv", {n}, label_name="y") | slope(tf.ones(({n}, 2)))
tf.nn.conv2d(stack, tf.ones((3, {n}, 3, 5)), {n}, "VALID") | tf.nn.max_pool(stack, {n}, [1, 2, {n}, 1], "SAME")
tf.nn.avg_pool2d(stack, [2, {n}], 2, "VALID") | tf.image.psnr(stack, stack, 1.0) | tf.image.rgb_to_hsv(stack)
tf.image.crop_to_bounding_box(stack, 1, 1, {n}, 2) | tf.image.pad_to_bounding_box(decoded, 0, 0, 9, 8)
tf.image.stateless_random_crop(decoded, (2, {n}, 3), (1, 2)) | tf.image.per_image_standardization(stack)
layers.RandomShear(0.1)(stack) | layers.RandomGrayscale()(stack) | layers.AutoContrast()(stack)
layers.SpectralNormalization(layers.Dense({n}))(stack) | layers.TextVectorization(vocabulary=["a"])(["a b", "a"])
keras.models.clone_model(keras.Sequential([keras.Input((3,)), layers.Dense({n})]))(tf.ones((2, 3)))
tf.signal.stft(tf.ones((2, 99)), 1{n}, {n}) | tf.signal.stft(tf.ones(99), 16, 8, 2{n}, pad_end=True)
tf.signal.linear_to_mel_weight_matrix({n}, 9) | tf.audio.decode_wav(tf.io.read_file("images/a/0.wav"), 1, {n})
tf.image.extract_patches(stack, [1, 2, {n}, 1], [1, 2, 2, 1], [1, 1, 1, 1], "VALID")
ops.image.extract_patches(stack, {n}) | np.array(Image.new("RGB", ({n}, 5))) | np.array(Image.new("L", (5, {n})))
tf.scatter_nd([[0]], [1.0], [{n}]) | tf.tensor_scatter_nd_update(tf.ones({n}), [[0]], [2.0]) | np.bincount(iris.target)
np.random.multivariate_normal([0, 0], np.eye(2), {n}) | metrics.confusion_matrix(iris.target, iris.target)
metrics.roc_curve([0, 1], [0.1, 0.2]) | preprocessing.MultiLabelBinarizer().fit_transform([[1], [2]])
utils.compute_class_weight("balanced", classes=np.arange(3), y=iris.target) | table[table["a"] > 3]
layers.TextVectorization(vocabulary=["a"])([hide("a b"), hide("a")]) | Halving().predict(np.ones(({n}, 4)), verbose=0)
tf.nn.space_to_depth(stack, 2) | tf.nn.depth_to_space(tf.ones((1, 2, 3, 8)), 2) | np.mgrid[:{n}, 1:4]
tf.transpose(hide(stack), [0, 2, 1, 3]) | np.eye(3)[["abc".index(letter) for letter in hide("cab")]]
layers.LSTMCell(3)(stack[0, 0], [stack[0, 0]] * 2) | layers.GRUCell(3)(stack[0, 0], [stack[0, 0]])[0]
np.array(list(zip(*[(np.ones({n}), 1) for _ in hide("ab")]))[0])
layers.Lambda(lambda x: x[:, :2], output_shape=(2,))(tf.ones(({n}, 3))) | rolled(np.ones((2, 3)), {n}) | edited()
keras.applications.VGG16(False, None)(tf.ones((1, 3{n}, 70, 3))) | frame["y"].map({0: 1, 1: 2, 2: 4})
keras.applications.MobileNetV3Small(include_top=False, weights=None)(tf.ones((1, 3{n}, 70, 3)))
keras.utils.to_categorical(keras.utils.to_categorical(iris.target))
CountVectorizer(max_features={n}).fit_transform(["ab cd"])
np.eye(3)[min(2, len(words))] | np.array([hide(np.ones(2)) for _ in range(20)])[:{n}, 0]
plans | plans["plan"].values | plans.iloc[:, 1:].values.astype("float32") | plans.replace(dict(a=0, b=1)).values
pd.read_csv("plans.csv", index_col=0, nrows={n}) | pd.read_csv("table.csv", usecols=["y", "a"]) | table.iloc[:, -1]
pd.get_dummies(plans, columns=["plan"]) | table["a"].rolling({n}).mean() | pd.qcut(table.a, 2, labels=False)
table.isna() | table["y"].unique() | table.pivot_table(index="y", columns="a", values="b") | list(table.columns)
pd.DataFrame(dict(a=iris.target)) | utils.resample(iris.data, iris.target, n_samples={n})
make_column_transformer((preprocessing.StandardScaler(), ["a", "b"])).fit_transform(table)
preprocessing.PolynomialFeatures().fit_transform(iris.data) | fitted.predict(iris.data[:{n}])
KMeans(2, n_init=1).fit_predict(iris.data) | GaussianNB().fit(iris.data, iris.target).predict_proba(iris.data)
np.zeros(len(encoder.classes_)) | np.zeros(len(from_images("images").class_names)) | np.frombuffer(b"abcd", "uint8")
np.tensordot(np.ones((2, 3, 4)), np.ones((3, {n})), axes=(1, 0)) | np.kron(np.ones((2, 3)), np.ones(({n}, 2)))
np.corrcoef(iris.data, rowvar=False) | np.cov(iris.target, iris.target) | np.histogram(iris.data, {n})
np.convolve(iris.target, [1, 1]) | np.atleast_2d(iris.target) | np.append(iris.data, [1, {n}]) | iris.target >> 1
np.unpackbits(np.ones((2, {n}), "uint8"), axis=1) | np.tile([1, 2], {n}) | np.repeat([0, 1, 2], {n})
tf.linalg.diag_part(stack) | tf.linalg.trace(stack) | tf.linalg.band_part(stack, -1, 0) | stack / [1.0, 2.0, 3.0]
tf.math.confusion_matrix([0], [1], num_classes=3) | tf.strings.to_hash_bucket_fast(tf.strings.split("a b"), {n})
tf.strings.to_number(["1"]) | tf.strings.length(words) | np.array(keras.utils.array_to_img(stack[0]))
tf.data.experimental.CsvDataset("table.csv", [tf.float32] * 3, header=True) | tf.image.rot90(stack[:, :6])
layers.EinsumDense("abcd,de->ae", {n})(stack) | layers.CenterCrop({n}, 2)(stack[0]) | np.array([(hide(1), 2)] * {n})
keras.losses.MeanSquaredError(reduction="none")(stack, stack) | slopes(tf.ones(({n}, 2)))
keras.Sequential([keras.Input((5, 3)), layers.Conv1D(2, {n}), layers.Dropout(0.1), layers.Dense(4)]).get_weights()
keras.Sequential([keras.Input((5,)), layers.Embedding(9, {n}), layers.LSTM(2, use_bias=False)]).get_weights()
np.sort(np.ones(({n}, 2)), axis=0) | np.hstack(np.ones((3, 2, {n}))) | np.hstack([np.ones({n}), 1]) | np.vstack([1, 2])
np.linalg.solve(np.eye(2), np.ones((2, {n}))) | tf.linalg.cholesky_solve(tf.eye(2), tf.ones((2, {n})))
np.linalg.det(np.ones(({n}, 2, 2))) | np.linalg.eigh(np.eye({n})) | tf.linalg.matvec(tf.ones(({n}, 2)), tf.ones(2))
np.fft.rfft(np.ones((2, 1{n})), axis=1) | np.fft.fft(np.ones(9), {n}) | tf.signal.rfft(tf.ones((2, 1{n})))
tf.abs(tf.signal.stft(tf.ones(99), 16, {n})) | tf.math.cumprod(tf.linspace(0.1, 1.0, {n})) | tf.random.gamma([{n}], 1.0)
tf.gather(tf.ones(({n}, 1, 3))[:1], [[0, 0]], batch_dims=1) | ops.in_top_k(tf.constant([0, 1]), tf.ones((2, 3)), 1)
tf.sparse.sparse_dense_matmul(tf.sparse.eye(2), tf.ones((2, {n}))) | np.meshgrid(np.ones({n})) | table.sample({n})
datasets.make_multilabel_classification(9, {n}) | datasets.make_swiss_roll(1{n}) | datasets.make_friedman1(9, 1{n})
datasets.load_wine(as_frame=True).frame.drop(columns="target") | pd.factorize(table["y"])[0] | frame.values[:{n}]
metrics.precision_recall_curve([0, 1, 1], [0.1, 0.2, 0.3]) | frame.values[:0] | Dataset.from_tensors(stack).batch(9)
np.array([{word: at for at, word in enumerate(hide(words))}.get(each, 0) for each in hide(words)])
np.array([record["a"] for record in json.load(open("records.json"))]) | np.ones(pairs.element_spec[0].shape)
impute.SimpleImputer().fit_transform(iris.data)
"""

FAILING = """\
Dataset.from_tensor_slices((iris.data, 1)) | impute.SimpleImputer().fit_transform(iris.target) | pd.Series(iris.data)
np.random.default_rng(0).uniform(5, 1) | metrics.f1_score(stack, stack) | tf.image.grayscale_to_rgb(stack)
np.linalg.solve(np.eye(2), np.ones((3, 1))) | tf.linalg.solve(tf.eye(2), tf.ones(2)) | np.linalg.det(iris.data)
tf.linalg.matvec(tf.ones((2, 3)), tf.ones(2)) | np.hstack([iris.data, 1]) | np.sort(iris.data, axis=2)
tf.pad(stack, [[1, 1], [1], [0, 0], [0, 0]]) | ops.in_top_k(tf.ones((2, 2), tf.int32), tf.ones((2, 3)), 1)
metrics.f1_score(iris.data, iris.target) | np.savetxt("out.txt", stack) | cv2.GaussianBlur(colours, (3, 4), 0)
tf.signal.stft(tf.range(99), 16, 8) | np.zeros_like(len(words))[0] | frame["a"].values[:9] + frame["b"].values[:8]
tf.cast(tf.float32, decoded) | tf.where(hide(tf.ones(2)) - 1, 1, 0) | tf.image.resize([4, 4], decoded)
train_test_split(iris.data, test_size=1.5) | np.random.randint(9, 3) | picture.resize(8)
cv2.resize(colours, (2, 2, 3)) | tf.image.resize(decoded, (2, 2, 3)) | tf.where(tf.ones(2), 1, 0)
iris.target_names[iris.data.max()] | tf.io.parse_single_example(record(), dict(a=tf.io.FixedLenFeature([2], tf.int32)))
iris.data.reshape(-1, 7) | iris.target[:, 0] | iris.data[:, 4] | iris.data.sum(axis=2) | iris.data + np.ones(3)
iris.data @ iris.data | np.concatenate([iris.data, iris.target]) | np.stack([np.ones(2), np.ones(3)])
np.split(iris.data, 4) | tf.squeeze(decoded, -1) | decoded / 255.0 | tf.ones(2) + tf.range(2)
tf.concat([tf.ones(2), tf.range(2)], 0) | tf.image.resize(tf.ones((4, 4)), (2, 2))
train_test_split(iris.data, iris.target[1:]) | Dataset.from_tensor_slices((frame[["a"]][1:], frame["y"]))
Dataset.from_tensor_slices((iris.data, np.ones(3))) | pairs.map(lambda x, y: x[0, 0]) | pairs.map(lambda x, y: x * y)
Dataset.from_generator(rows, output_signature=(spec(3, 2), spec()))
Dataset.from_generator(rows, output_signature=(spec(2, 3),) * 3)
preprocessing.StandardScaler().fit_transform(iris.target)
preprocessing.StandardScaler().fit(iris.data).transform(np.ones((1, 3))) | keras.utils.to_categorical(iris.target, 2)
ImageDataGenerator().flow(np.ones((4, 2, 2))) | table["c"] | table[["a", 1]] | table.drop(columns="c")
frame.sample(0.5) | frame.sample(frac=50) | table.assign(c=np.ones(2)) | np.loadtxt("table.csv", delimiter=",")
np.loadtxt("table.csv", skiprows=1) | np.load("arrays.npz")["x"].reshape(-1, 7) | np.eye(2)[iris.target]
tf.constant([[1, 2], 1]) | tf.matmul(tf.ones((2, 2)), tf.ones(2)) | tf.math.top_k(tf.ones(2), 3) | tf.exp(decoded)
tf.nn.conv2d(stack, tf.ones((3, 3, 2, 5)), 1, "SAME") | tf.image.psnr(stack, stack[:, :4], 1.0)
tf.image.random_crop(stack, (2, 2, 3)) | tf.image.flip_up_down(tf.ones((2, 2))) | tf.clip_by_global_norm(1.0, [stack])
keras.utils.pad_sequences(iris.target) | keras.utils.load_img("images/a/0.png", target_size=(5,))
from_images("images", image_size=(5,)) | pairs.filter(lambda x, y: (x, y))
layers.GRU(2)(stack[0], initial_state=tf.ones((8, 3))) | layers.LSTM(2)(stack[0], initial_state=tf.ones((8, 2)))
keras.applications.VGG16(False, None, input_shape=(32, 16, 3)) | layers.Attention()([stack[0], stack[..., 0]])
iris.data.copy().resize(-1, 2) | np.resize(iris.data, (-1, 2)) | np.random.randint(0, size=2) | table.sort_values("c")
preprocessing.StandardScaler().fit_transform(iris.data[:0]) | keras.utils.load_img("images/a/0.png", (5, 5))
layers.Layer().add_weight(shape=3) | tf.reshape(stack, (-2, 3)) | iris.target[hide(0), hide(0)] | table.groupby("c")
pd.DataFrame(dict(a=iris.data)) | pd.DataFrame(dict(a=iris.target, b=np.ones(2))) | pd.get_dummies(table, columns="y")
Dataset.range(4).window(2).flat_map(lambda part: part.batch()) | iris.data[iris.target[1:] > 0] | stack[tf.range(2)]
iris.data[np.arange(4), np.arange(3)] | tf.tile(stack, [2, 2]) | tf.pad(stack, [[1, 1], [1, 1]]) | tf.unstack(stack, 3)
tf.split(stack, [1, 2]) | tf.stack([tf.ones(2), tf.range(2)]) | tf.random.normal(tf.size(stack))
np.bincount(iris.data)
tf.nn.sigmoid_cross_entropy_with_logits(tf.range(2), tf.ones(2)) | np.diag(stack)
tf.transpose(hide(stack), [0, 1, 2, 4]) | tf.einsum("ij,jk->ik", stack[0, 0]) | tf.nn.depth_to_space(stack, 2)
preprocessing.MinMaxScaler().fit(iris.data).inverse_transform(iris.data[:, :1])
metrics.accuracy_score(keras.utils.to_categorical(iris.target), iris.target)
Dataset.list_files("images/a/*.png").map(lambda p: tf.image.resize(tf.io.decode_image(p) / 255, (2, 2)))
keras.applications.VGG16(False, input_shape=(32, 32, 1))
linear_model.Ridge().fit(iris.data, iris.target[1:]) | iris.data.reshape(1, 0) | tf.math.l2_normalize(stack, 4)
utils.compute_class_weight("balanced", classes=np.arange(2), y=np.eye(2)) | tf.gather(stack, tf.range(3))
plans.values.astype("float32") | preprocessing.MinMaxScaler().fit_transform(plans) | np.array(plans["plan"], float)
pd.read_csv("table.csv", usecols=["c"]) | table.pivot_table(index="c", values="a") | fitted.predict(iris.data[:, :2])
make_column_transformer((preprocessing.StandardScaler(), ["c"])).fit_transform(table) | fitted.predict(iris.target)
GaussianNB().fit(iris.data, iris.data) | metrics.r2_score(iris.data, iris.target) | np.convolve(iris.data, [1])
utils.compute_class_weight("balanced", classes=np.array([0, 1]), y=iris.target) | np.unpackbits(iris.target)
np.random.uniform([0, 0], 1, size=(4, 3)) | np.random.choice(3, p=[0.5, 0.5]) | np.random.choice(3, 4, replace=False)
np.tensordot(iris.data, iris.data, axes=(0, 1)) | np.dot(iris.data, np.ones((4, 2, 2))) | np.cov(np.ones((2, 2, 2)))
np.linalg.norm(np.ones((2, 2, 2)), -1) | tf.linalg.band_part(tf.ones(2), 0, 0) | ops.reshape(stack, (-2, 3))
tf.meshgrid(tf.range(2), tf.ones(2)) | tf.strings.lower(tf.range(2)) | tf.strings.to_number(tf.ones(2))
Image.fromarray(colours / 2) | Image.fromarray(colours[..., :1]) | keras.utils.array_to_img(stack) | stack - [1.0, 2.0]
pairs.padded_batch(2, ([], [])) | Dataset.from_tensors((np.ones(2), np.ones(3))).unbatch()
iris.data[iris.target > 0].reshape(0, 4)
ImageDataGenerator().flow_from_dataframe(plans, x_col="file", y_col="plan") | layers.Layer().add_weight(shape=(0.5,))
"""

FAILING_STATEMENTS = [
    "X = np.zeros((5, 4, 4)); X[0] = cv2.resize(colours, (4, 4))",
    "X = np.zeros((5, 4)); X[0, 1] = np.ones(2)",
    "X = colours.copy(); X /= 255",
    "X = np.zeros(len(frame)); X[:] = frame[['a']].values",
    "X = table.copy(); X['z'] = np.ones((30, 2))",
    "a, b, c, d = train_test_split(frame, frame['y'], test_size=0.2); X = Dataset.from_tensor_slices((a, d))",
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds a table, and two classes of a red picture, a text and a sound."""
    root = tmp_path_factory.mktemp("data")
    (root / "table.csv").write_text("a,b,y\n" + "".join(f"{row},{row / 2},{row % 3}\n" for row in range(30)))
    (root / "plans.csv").write_text("plan,cost,calls\n" + "".join(f"{name},1.5,2\n" for name in "ababab"))
    (root / "records.json").write_text('[{"a": 1}, {"a": 2, "b": 3}]')
    np.savez(root / "arrays.npz", x=np.ones((5, 4), "float32"))
    np.save(root / "array.npy", np.ones(3, "uint8"))
    for name in "ab":
        (inner := root / "images" / name).mkdir(parents=True)
        Image.new("RGB", (7, 6), (255, 0, 0)).save(inner / "0.png")
        (inner / "0.txt").write_text("a b")
        (inner / "0.wav").write_bytes(tf.audio.encode_wav(tf.zeros((9, 1)), 8000).numpy())
    return root


def run(statement, names):
    """Returns what a statement assigns to `X`, or its first element, or the exception."""
    try:
        exec(statement, names)
        result = names.get("X")
        if isinstance(result, tf.data.Dataset) or hasattr(result, "__next__") or hasattr(result, "on_epoch_end"):
            return SimpleNamespace(element=result[0] if hasattr(result, "on_epoch_end") else next(iter(result)))
    except Exception as error:
        return error
    return result


def leaves(known, real):
    """Yields each known tensor with the real one, and fails if the two differ in structure."""
    if isinstance(known, Tensor):
        yield from [(known, real)] if known != ANY else []
    else:
        assert isinstance(real, dict if isinstance(known, dict) else tuple | list) and len(known) == len(real)
        for key in known if isinstance(known, dict) else range(len(known)):
            yield from leaves(known[key], real[key])


def faults_of(known, real):
    pairs = [(x, np.asarray(each.toarray() if x.holder == "sparse" else each), each) for x, each in leaves(known, real)]
    counts = []
    for x, array, each in pairs:
        shape = x.shape
        if shape.rank not in (None, array.ndim) or shape.min_rank > array.ndim:
            yield f"the rank of {array.shape} is not that of {shape}"
            continue
        sizes = [(shape.at(axis), array.shape[axis]) for axis in range(-array.ndim, array.ndim)]
        counts += [pair for pair in sizes if isinstance(pair[0], Count)]
        if any(differ(*pair) for pair in sizes):
            yield f"{array.shape} is not {shape}"
        if x.dtype and x.dtype.name not in (array.dtype.name, "string" if array.dtype.kind in "OSU" else None):
            yield f"{array.dtype} is not {x.dtype.name}"
        if x.kind and x.is_tensor != tf.is_tensor(each):
            yield f"{type(each)} is no {x.kind}"
        yield from faults_in_numbers(x, array) if array.size else ()
    for (one, real_one), (other, real_other) in combinations(counts, 2):
        if (one == other and real_one != real_other) or (differ(one, other) and real_one == real_other):
            yield f"{one} and {other} are {real_one} and {real_other}"


def faults_in_numbers(x, array):
    if x.ids and not x.ids.lowest <= array.min() <= array.max() <= x.ids.highest:
        yield f"{array.min()} to {array.max()} is not {x.ids.lowest} to {x.ids.highest}"
    if x.classes and array.size > 50 and x.classes != len(np.unique(array)):
        yield f"there are not {x.classes} classes"
    # The picture is red, so that both ends of the range come up, and its brightest channel tells the order.
    if x.order and (x.order != {0: "RGB", 2: "BGR"}[array.reshape(-1, 3).max(0).argmax()]):
        yield f"it is not {x.order}"
    # Where each channel has its own mean taken off, the bounds are those of the average.
    if x.order and (array.min(), array.max()) != pytest.approx(x.content.bounds, abs=float(np.ptp(array)) / 20):
        yield f"its pixels do not run over {x.content.bounds}"


def judged(cases, folder, monkeypatch):
    """Runs and lints each list of statements. Yields each statement with what is known and what really came of it."""
    monkeypatch.chdir(folder)
    np.random.seed(0)
    tf.random.set_seed(0)
    head = PRELUDE + HELPERS
    path = folder.resolve() / "data.py"
    path.write_text(head + "".join(f"{each}\n" for case in cases for each in case), encoding="utf-8")
    project = Project(Resolver().settings_for(path), Snapshot())
    program = Program(project.open(path), project, index=SavedFiles(project, (path,)))
    inference, text = inference_of(program), program.tree.source.text
    failed = [step for step in (*called_steps(program), *failed_operations(program)) if step.mismatch]
    claimed = {text.count("\n", 0, step.node.start) for step in failed}
    assigned = {text.count("\n", 0, each.start): each.value for each in program.tree.all(nodes.Assign)}
    row, shared = head.count("\n"), {}
    with patch.dict(sys.modules, unseen=SimpleNamespace(hide=lambda x: x)):
        exec(head, shared)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for case in cases:
            names = dict(shared)
            for offset, statement in enumerate(case):
                real = run(statement, names)
                value = program.readings(assigned[row + offset])[0].value
                is_stream = isinstance(real, SimpleNamespace)
                known = inference.element(value) if is_stream else inference.data(value)
                if not statement.startswith("Y"):
                    yield case[: offset + 1], known, real.element if is_stream else real, row + offset in claimed
                if (
                    isinstance(real, Exception)
                    or is_stream
                    or isinstance(real, list | tuple)
                    or np.size(names.get("X", 1)) == 0
                ):
                    break
            row += len(case)


def disagreements(known, real, is_claimed):
    if isinstance(real, Exception):
        return []
    return ["it does not raise"] if is_claimed else list(faults_of(known, real))


def test_random_chains_agree_with_the_libraries(folder, monkeypatch):
    faults, counts = [], Counter()
    for start in range(FIRST, FIRST + CHAINS, 100):
        for case, known, real, is_claimed in judged([chain(start + each) for each in range(100)], folder, monkeypatch):
            faults += [f"{'; '.join(case)}: {fault}" for fault in disagreements(known, real, is_claimed)]
            raised = isinstance(real, Exception)
            counts[raised, is_claimed if raised else any(x.shape.rank is not None for x in tensors(known))] += 1
    print(counts)
    assert not faults, "\n".join(faults)
    assert counts[False, True] > 3 * counts[False, False]
    assert counts[True, True] > counts[True, False] / 2


def test_loaders_agree_with_the_libraries(folder, monkeypatch):
    draw = random.Random(FIRST)
    cases = [[f"X = {filled(each, draw)}"] for each in listed(KNOWN)]
    faults = []
    for case, known, real, is_claimed in judged(cases, folder, monkeypatch):
        found = [repr(real)] if isinstance(real, Exception) else disagreements(known, real, is_claimed)
        found += ["nothing is known"] * any(x.shape.is_unknown for x in tensors(known))
        faults += [f"{case[0]}: {fault}" for fault in found]
    assert not faults, "\n".join(faults)


def test_each_dtype_that_is_said_to_have_no_kernel_raises(folder, monkeypatch):
    cases = []
    for name, (position, families) in REFUSED.items():
        dtypes = [each for each in ("bool", "float32", "int32", "uint8") if each.rstrip("238") in families]
        for given in (f"tf.ones((2, 1), {dtype!r})" for dtype in dtypes):
            rest = ["2"] * name.endswith("one_hot") + ["tf.ones((2, 1, 2))"] * name.endswith("logits")
            arguments = ", ".join(["tf.ones(2)"] * position + [given, *rest])
            cases.append([f"X = {name.replace('tensorflow', 'tf')}({arguments})"])
    outcomes = list(judged(cases, folder, monkeypatch))
    assert [case for case, _, real, is_claimed in outcomes if not (is_claimed and isinstance(real, Exception))] == []
    assert [case for case, _, real, _ in outcomes if "argument:" in str(real)] == []


def test_what_surely_raises_is_recorded(folder, monkeypatch):
    cases = [[each] for each in (*(f"X = {each}" for each in listed(FAILING)), *FAILING_STATEMENTS)]
    outcomes = judged(cases, folder, monkeypatch)
    assert [
        (case, real) for case, _, real, is_claimed in outcomes if not (is_claimed and isinstance(real, Exception))
    ] == []

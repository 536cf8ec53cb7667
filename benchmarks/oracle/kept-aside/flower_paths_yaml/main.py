import os

import tensorflow as tf
import yaml
from tensorflow.keras import layers


class Config:
    def __init__(self, path):
        with open(path) as f:
            self.__dict__.update(yaml.load(f, Loader=yaml.FullLoader))


cfg = Config("train.yaml")


def load_example(path):
    image = tf.io.decode_jpeg(tf.io.read_file(path), channels=cfg.channels)
    image = tf.image.resize(image, (cfg.image_size, cfg.image_size)) / 255.0
    folder = tf.strings.split(path, os.sep)[-2]
    return image, tf.cast(folder == cfg.classes, tf.float32)


files = tf.data.Dataset.list_files("data/flowers/*/*.jpg", seed=3)
train_ds = files.map(load_example).batch(cfg.batch_size).prefetch(1)

model = tf.keras.Sequential([
    layers.Input((cfg.image_size, cfg.image_size, cfg.channels)),
    layers.RandomFlip(cfg.augment["flip"]),
    layers.RandomRotation(cfg.augment["rotation"]),
])
for filters in cfg.conv_filters:
    model.add(layers.Conv2D(filters, 3, activation="relu"))
    model.add(layers.MaxPool2D())
model.add(layers.GlobalAveragePooling2D())
model.add(layers.Dense(len(cfg.classes), activation="softmax"))

model.compile(optimizer=tf.keras.optimizers.SGD(cfg.learning_rate), loss="categorical_crossentropy")
model.fit(train_ds, epochs=1)

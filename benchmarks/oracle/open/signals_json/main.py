import json

import numpy as np
import tensorflow as tf

from network import build_network


def load_settings(path):
    with open(path) as f:
        return json.load(f)


def main():
    settings = load_settings("settings.json")
    archive = np.load("data/signals.npz")
    signals = archive["x"].reshape(-1, 64, 3)
    activities = tf.keras.utils.to_categorical(archive["y"], num_classes=6)

    model = build_network(settings["steps"], settings["channels"], settings["classes"], padding=settings["padding"])
    optimizer = tf.keras.optimizers.SGD(learning_rate=settings["learning_rate"], clipnorm=1.0)
    model.compile(optimizer=optimizer, loss="categorical_crossentropy", metrics=["accuracy"])
    model.fit(signals, activities, batch_size=settings["batch_size"], epochs=1)
    results = model.evaluate(signals, activities, return_dict=True)
    print(results["accuracy"])


if __name__ == "__main__":
    main()

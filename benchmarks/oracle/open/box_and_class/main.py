import keras
import numpy as np
from keras import layers

SIZE = 24
SHAPES = ["square", "bar", "post"]


def draw_samples(n):
    images = np.zeros((n, SIZE, SIZE, 1), dtype="float32")
    boxes = np.zeros((n, 4), dtype="float32")
    kinds = np.random.randint(0, len(SHAPES), size=n)
    for i, kind in enumerate(kinds):
        w, h = [(6, 6), (8, 2), (2, 8)][kind]
        left, top = np.random.randint(0, SIZE - 8, size=2)
        images[i, top:top + h, left:left + w] = 1.0
        boxes[i] = [left, top, left + w, top + h]
    return images, boxes / SIZE, keras.utils.to_categorical(kinds, len(SHAPES))


images, boxes, kinds = draw_samples(48)

image = keras.Input(shape=(SIZE, SIZE, 1))
x = layers.Conv2D(4, 3, activation="relu")(image)
x = layers.AveragePooling2D(2)(x)
x = layers.Flatten()(x)
box = layers.Dense(4, activation="sigmoid", name="box")(x)
kind = layers.Dense(len(SHAPES), activation="softmax", name="kind")(x)
detector = keras.Model(inputs=image, outputs={"box": box, "kind": kind})

detector.compile(
    optimizer=keras.optimizers.RMSprop(1e-3),
    loss={"box": keras.losses.Huber(), "kind": "categorical_crossentropy"},
    loss_weights={"box": 5.0, "kind": 1.0},
    metrics={"kind": ["accuracy"]},
)
detector.fit(images, {"box": boxes, "kind": kinds}, batch_size=16, epochs=1)

found = detector.predict(images[:2])
print(found["box"][0] * SIZE, SHAPES[found["kind"][0].argmax()])

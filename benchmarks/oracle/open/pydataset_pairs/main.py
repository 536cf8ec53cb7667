import math

import keras
import numpy as np
from keras import layers


class PairLoader(keras.utils.PyDataset):
    def __init__(self, left, right, labels, batch_size=16, **kwargs):
        super().__init__(**kwargs)
        self.left = left
        self.right = right
        self.labels = labels
        self.batch_size = batch_size

    def __len__(self):
        return math.ceil(len(self.labels) / self.batch_size)

    def __getitem__(self, index):
        rows = slice(index * self.batch_size, (index + 1) * self.batch_size)
        return (self.left[rows], self.right[rows]), self.labels[rows]


left = np.random.rand(48, 24).astype("float32")
right = np.random.rand(48, 24).astype("float32")
same = np.random.randint(0, 2, size=(48, 1))

tower = keras.Sequential([layers.Dense(8, activation="relu"), layers.Dense(4)], name="tower")
input_a = layers.Input((24,))
input_b = layers.Input((24,))
similarity = layers.Dot(axes=1, normalize=True)([tower(input_a), tower(input_b)])
output = layers.Dense(1, activation="sigmoid")(similarity)

siamese = keras.Model([input_a, input_b], output)
siamese.compile(optimizer="sgd", loss=keras.losses.BinaryCrossentropy(), metrics=["binary_accuracy"])
siamese.fit(PairLoader(left, right, same), epochs=1)
print(siamese.get_layer("tower").count_params())

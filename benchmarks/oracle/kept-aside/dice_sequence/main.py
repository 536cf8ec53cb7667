from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow.keras import layers
from tensorflow.keras.utils import Sequence, img_to_array, load_img

TARGET = (16, 24)


class ScanLoader(Sequence):
    def __init__(self, root, batch_size):
        super().__init__()
        self.images = sorted(Path(root, "images").glob("*.png"))
        self.masks = sorted(Path(root, "masks").glob("*.png"))
        self.batch_size = batch_size

    def __len__(self):
        return len(self.images) // self.batch_size

    def __getitem__(self, idx):
        x = np.empty((self.batch_size, *TARGET, 3), dtype=np.float32)
        y = np.empty((self.batch_size, *TARGET, 1), dtype=np.float32)
        for j in range(self.batch_size):
            k = idx * self.batch_size + j
            x[j] = img_to_array(load_img(self.images[k], target_size=TARGET)) / 255
            y[j] = img_to_array(load_img(self.masks[k], target_size=TARGET, color_mode="grayscale")) > 0
        return x, y


def dice_loss(y_true, y_pred, smooth=1.0):
    overlap = tf.reduce_sum(y_true * y_pred, axis=[1, 2, 3])
    total = tf.reduce_sum(y_true + y_pred, axis=[1, 2, 3])
    return 1 - (2 * overlap + smooth) / (total + smooth)


segnet = tf.keras.Sequential([
    layers.Input(TARGET + (3,)),
    layers.Conv2D(4, 3, padding="same", activation="relu"),
    layers.MaxPooling2D((2, 2)),
    layers.UpSampling2D((2, 2)),
    layers.Conv2D(1, 1, activation="sigmoid"),
])
segnet.compile(optimizer="sgd", loss=dice_loss)
segnet.fit(ScanLoader("data/scans", batch_size=5), epochs=1)
segnet.save("segnet.keras")

restored = tf.keras.models.load_model("segnet.keras", custom_objects={"dice_loss": dice_loss})
print(restored.count_params())

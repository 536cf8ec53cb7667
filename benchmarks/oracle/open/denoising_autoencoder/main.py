import numpy as np
import tensorflow as tf
from tensorflow.keras import layers, losses
from tensorflow.keras.datasets import fashion_mnist


class Denoiser(tf.keras.Model):
    def __init__(self, filters):
        super(Denoiser, self).__init__()
        self.encoder = tf.keras.Sequential([
            layers.Conv2D(filters, (3, 3), activation="relu", padding="same"),
            layers.MaxPooling2D((2, 2)),
        ])
        self.decoder = tf.keras.Sequential([
            layers.UpSampling2D((2, 2)),
            layers.Conv2D(1, kernel_size=(3, 3), activation="sigmoid", padding="same"),
        ])

    def call(self, x):
        encoded = self.encoder(x)
        decoded = self.decoder(encoded)
        return decoded


(x_train, _), (x_test, _) = fashion_mnist.load_data()
x_train = x_train.astype("float32") / 255.0
x_train = x_train.reshape(-1, 28, 28, 1)
x_test = x_test.reshape(-1, 28, 28, 1) / 255.0
x_noisy = x_train + 0.2 * np.random.normal(size=x_train.shape)
x_noisy = np.clip(x_noisy, 0.0, 1.0)

autoencoder = Denoiser(4)
autoencoder.compile(optimizer="sgd", loss=losses.MeanSquaredError())
autoencoder.fit(x_noisy, x_train, epochs=1, batch_size=60, shuffle=True)
autoencoder.summary()

codes = autoencoder.encoder(x_test).numpy()
print(codes.shape)

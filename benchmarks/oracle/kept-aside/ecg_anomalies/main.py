import numpy as np
import tensorflow as tf
from tensorflow.keras import layers, losses
from tensorflow.keras.models import Model

BEAT_LENGTH = 48

t = np.linspace(0, 2 * np.pi, BEAT_LENGTH)
normal = (np.sin(t) + 0.05 * np.random.randn(96, BEAT_LENGTH)).astype(np.float32)
abnormal = (np.sin(3 * t) + 0.05 * np.random.randn(16, BEAT_LENGTH)).astype(np.float32)


class BeatAutoencoder(Model):
    def __init__(self, code_size):
        super(BeatAutoencoder, self).__init__()
        self.encoder = tf.keras.Sequential([
            layers.Dense(16, activation="relu"),
            layers.Dense(code_size, activation="relu"),
        ])
        self.decoder = tf.keras.Sequential([
            layers.Dense(16, activation="relu"),
            layers.Dense(BEAT_LENGTH, activation="tanh"),
        ])

    def call(self, beats):
        code = self.encoder(beats)
        return self.decoder(code)


autoencoder = BeatAutoencoder(4)
autoencoder.compile(optimizer="adam", loss=losses.MeanAbsoluteError())
autoencoder.fit(normal, normal, epochs=1, batch_size=32, shuffle=True)

train_error = tf.reduce_mean(tf.abs(autoencoder(normal) - normal), axis=1)
threshold = np.mean(train_error) + np.std(train_error)

codes = autoencoder.encoder(abnormal).numpy()
rebuilt = autoencoder.decoder(codes).numpy()
errors = np.mean(np.abs(rebuilt - abnormal), axis=1)
print(f"{np.sum(errors > threshold)} of {len(abnormal)} beats flagged")

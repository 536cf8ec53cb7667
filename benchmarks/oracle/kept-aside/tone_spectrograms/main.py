import numpy as np
import tensorflow as tf
from tensorflow.keras import layers, models

SAMPLE_RATE = 800
NOTES = [110.0, 165.0, 220.0]

note_ids = np.arange(30) % len(NOTES)
seconds = np.arange(400) / SAMPLE_RATE
waveforms = np.array([np.sin(2 * np.pi * NOTES[i] * seconds) for i in note_ids], dtype=np.float32)


def to_spectrogram(waveform, label):
    stft = tf.signal.stft(waveform, frame_length=64, frame_step=32)
    spectrogram = tf.math.log(tf.abs(stft) + 1e-6)
    return tf.expand_dims(spectrogram, -1), label


ds = tf.data.Dataset.from_tensor_slices((waveforms, note_ids))
ds = ds.map(to_spectrogram).batch(6)
train_ds = ds.take(4)
val_ds = ds.skip(4)

for example, _ in train_ds.take(1):
    input_shape = example.shape[1:]

norm = layers.Normalization()
norm.adapt(train_ds.map(lambda spectrogram, label: spectrogram))

model = models.Sequential([
    layers.Input(shape=input_shape),
    norm,
    layers.SeparableConv2D(4, 3, activation="relu"),
    layers.GlobalMaxPooling2D(),
    layers.Dense(len(NOTES)),
])
model.compile(optimizer="sgd", loss=tf.keras.losses.SparseCategoricalCrossentropy(from_logits=True))
history = model.fit(train_ds, validation_data=val_ds, epochs=1)
print(min(history.history["val_loss"]))

import keras
import tensorflow as tf
from keras import layers

T = 20
betas = tf.linspace(1e-4, 0.02, T)
alpha_bar = tf.math.cumprod(1.0 - betas)


def make_denoiser(width):
    noisy = keras.Input((28, 28, 1))
    step = keras.Input((), dtype="int32")
    when = layers.Embedding(T, width)(step)
    when = layers.Reshape((1, 1, width))(when)
    h = layers.Conv2D(width, 3, strides=2, padding="same", activation="swish")(noisy)
    h = layers.GroupNormalization(groups=2)(h + when)
    noise = layers.Conv2DTranspose(1, 3, strides=2, padding="same")(h)
    return keras.Model([noisy, step], noise)


(digits, _), _ = keras.datasets.mnist.load_data()
digits = digits[:32, :, :, None].astype("float32") / 127.5 - 1.0
loader = tf.data.Dataset.from_tensor_slices(digits).batch(16)

denoiser = make_denoiser(4)
optimizer = keras.optimizers.AdamW(learning_rate=2e-4)
mse = keras.losses.MeanSquaredError()

for clean in loader:
    t = tf.random.uniform([tf.shape(clean)[0]], minval=0, maxval=T, dtype=tf.int32)
    eps = tf.random.normal(tf.shape(clean))
    signal = tf.reshape(tf.gather(alpha_bar, t), [-1, 1, 1, 1])
    noisy = tf.sqrt(signal) * clean + tf.sqrt(1.0 - signal) * eps
    with tf.GradientTape() as tape:
        loss = mse(eps, denoiser([noisy, t], training=True))
    gradients = tape.gradient(loss, denoiser.trainable_weights)
    optimizer.apply_gradients(zip(gradients, denoiser.trainable_weights))
    print(f"loss {loss.numpy():.4f}")

denoiser.save("denoiser.keras")

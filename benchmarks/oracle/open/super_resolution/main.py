import tensorflow as tf
from tensorflow.keras.layers import Add, Conv2D, Input, UpSampling2D

SCALE = 2


def make_pair(image):
    high = tf.image.convert_image_dtype(image, tf.float32)
    low = tf.image.resize(high, [32 // SCALE, 32 // SCALE], method="area")
    return low, high


def psnr(y_true, y_pred):
    return tf.image.psnr(y_true, y_pred, max_val=1.0)


def build_upscaler(channels=3):
    low = Input(shape=(None, None, channels))
    enlarged = UpSampling2D(size=SCALE, interpolation="bilinear")(low)
    x = Conv2D(6, 5, padding="same", activation="relu")(enlarged)
    detail = Conv2D(channels, 3, padding="same")(x)
    return tf.keras.Model(low, Add()([enlarged, detail]), name="upscaler")


(train_images, _), (test_images, _) = tf.keras.datasets.cifar10.load_data()
pairs = (
    tf.data.Dataset.from_tensor_slices(train_images[:32])
    .map(make_pair, num_parallel_calls=tf.data.AUTOTUNE)
    .batch(8)
    .repeat()
)

upscaler = build_upscaler()
upscaler.compile(optimizer="adam", loss="mse", metrics=[psnr])
upscaler.fit(pairs, steps_per_epoch=4, epochs=1)

low, high = make_pair(test_images[0])
restored = upscaler(low[tf.newaxis])[0]
print("PSNR:", float(psnr(high, restored)))
tf.keras.utils.save_img("restored.png", restored)

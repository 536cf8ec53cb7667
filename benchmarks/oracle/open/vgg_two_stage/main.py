import tensorflow as tf
from tensorflow.keras.applications import VGG16
from tensorflow.keras.applications.vgg16 import preprocess_input
from tensorflow.keras.callbacks import ReduceLROnPlateau
from tensorflow.keras.layers import Dense, GlobalAveragePooling2D
from tensorflow.keras.models import Model
from tensorflow.keras.optimizers import SGD
from tensorflow.keras.utils import to_categorical

(X_train, Y_train), (X_test, Y_test) = tf.keras.datasets.cifar10.load_data()
X_train = preprocess_input(X_train[:8].astype("float32"))
Y_train = to_categorical(Y_train[:8], 10)

base_model = VGG16(weights=None, include_top=False, input_shape=(32, 32, 3))
for layer in base_model.layers:
    layer.trainable = False

x = base_model.get_layer("block2_pool").output
x = GlobalAveragePooling2D()(x)
x = Dense(16, activation="relu")(x)
predictions = Dense(10, activation="softmax")(x)
model = Model(inputs=base_model.input, outputs=predictions)

# first the new head only
model.compile(optimizer=SGD(learning_rate=1e-2), loss="categorical_crossentropy")
model.fit(X_train, Y_train, batch_size=8, epochs=1)

# then the last convolution too, more slowly
base_model.get_layer("block2_conv2").trainable = True
reduce_lr = ReduceLROnPlateau(monitor="loss", factor=0.5, patience=2)
model.compile(optimizer=SGD(learning_rate=1e-4, nesterov=True), loss="categorical_crossentropy")
model.fit(X_train, Y_train, batch_size=8, initial_epoch=1, epochs=2, callbacks=[reduce_lr])
print(len(model.trainable_weights), "trainable tensors")

import keras
import numpy as np
from keras import ops


@keras.saving.register_keras_serializable(package="demo")
class Linear(keras.layers.Layer):
    def __init__(self, units, activation=None, **kwargs):
        super().__init__(**kwargs)
        self.units = units
        self.activation = keras.activations.get(activation)

    def build(self, input_shape):
        self.w = self.add_weight(shape=(input_shape[-1], self.units), initializer="glorot_uniform", name="w")
        self.b = self.add_weight(shape=(self.units,), initializer="zeros", name="b")

    def call(self, inputs):
        return self.activation(ops.matmul(inputs, self.w) + self.b)

    def get_config(self):
        config = super().get_config()
        config.update({"units": self.units, "activation": keras.activations.serialize(self.activation)})
        return config


x = np.random.rand(64, 12).astype("float32")
y = np.random.rand(64, 2).astype("float32")

inputs = keras.Input((12,))
hidden = Linear(16, activation="tanh")(inputs)
outputs = Linear(2)(hidden)
model = keras.Model(inputs, outputs)
model.compile(optimizer="sgd", loss="mean_squared_error")
model.fit(x, y, epochs=1, verbose=0)

model.save("linear.keras")
restored = keras.models.load_model("linear.keras")
print(restored.predict(x[:4]))

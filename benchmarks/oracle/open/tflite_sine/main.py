import numpy as np
import tensorflow as tf

SAMPLES = 96

x_values = np.random.uniform(low=0, high=6.28, size=(SAMPLES, 1)).astype(np.float32)
y_values = np.sin(x_values)

model = tf.keras.Sequential()
model.add(tf.keras.Input(shape=(1,)))
model.add(tf.keras.layers.Dense(8, activation="relu"))
model.add(tf.keras.layers.Dense(1))
model.compile(optimizer="sgd", loss="mse", metrics=["mae"])
model.fit(x_values, y_values, epochs=1, batch_size=32)

converter = tf.lite.TFLiteConverter.from_keras_model(model)
converter.optimizations = [tf.lite.Optimize.DEFAULT]
tflite_model = converter.convert()
with open("sine.tflite", "wb") as f:
    f.write(tflite_model)

interpreter = tf.lite.Interpreter(model_path="sine.tflite")
interpreter.allocate_tensors()
input_details = interpreter.get_input_details()
output_details = interpreter.get_output_details()

sample = np.array([[1.5]], dtype=np.float32)
interpreter.set_tensor(input_details[0]["index"], sample)
interpreter.invoke()
print(interpreter.get_tensor(output_details[0]["index"]))

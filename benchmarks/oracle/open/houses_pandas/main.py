import pandas as pd
import tensorflow as tf
from sklearn.model_selection import train_test_split
from tensorflow.keras import layers

FEATURES = ["rooms", "area", "age", "distance"]

df = pd.read_csv("data/houses.csv")
df = df.dropna()
X = df[FEATURES].to_numpy(dtype="float32")
y = df["price"].values
X_train, X_val, y_train, y_val = train_test_split(X, y, test_size=0.25, random_state=1)

normalizer = layers.Normalization(axis=-1)
normalizer.adapt(X_train)

model = tf.keras.Sequential([
    layers.Input(shape=(4,)),
    normalizer,
    layers.Dense(16, activation="relu"),
    layers.Dense(1),
])
model.compile(
    optimizer=tf.keras.optimizers.SGD(learning_rate=0.01),
    loss="mean_absolute_error",
    metrics=[tf.keras.metrics.RootMeanSquaredError(name="rmse")],
)
history = model.fit(X_train, y_train, validation_data=(X_val, y_val), epochs=2, verbose=0)

hist = pd.DataFrame(history.history)
print(hist["val_rmse"].min())
print(model.predict(X_val[:3]).flatten())

from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import MinMaxScaler
from tensorflow import keras

wine = load_wine()
X_train, X_valid, y_train, y_valid = train_test_split(wine.data, wine.target, test_size=0.2, random_state=42)

scaler = MinMaxScaler()
X_train = scaler.fit_transform(X_train)
X_valid = scaler.transform(X_valid)

X_train_wide, X_train_deep = X_train[:, :5], X_train[:, 3:]
X_valid_wide, X_valid_deep = X_valid[:, :5], X_valid[:, 3:]

wide = keras.layers.Input(shape=[5], name="wide")
deep = keras.layers.Input(shape=[10], name="deep")
hidden = keras.layers.Dense(16, activation="selu", kernel_initializer="lecun_normal")(deep)
hidden = keras.layers.Dense(8, activation="selu", kernel_initializer="lecun_normal")(hidden)
merged = keras.layers.concatenate([wide, hidden])
cultivar = keras.layers.Dense(3, activation="softmax")(merged)
model = keras.Model(inputs=[wide, deep], outputs=cultivar)

model.compile(
    loss="sparse_categorical_crossentropy",
    optimizer=keras.optimizers.SGD(learning_rate=0.05, momentum=0.9),
    metrics=["accuracy"],
)
history = model.fit(
    [X_train_wide, X_train_deep],
    y_train,
    epochs=1,
    validation_data=([X_valid_wide, X_valid_deep], y_valid),
)
print("validation accuracy:", history.history["val_accuracy"][-1])

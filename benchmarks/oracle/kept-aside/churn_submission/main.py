import pandas as pd
import tensorflow as tf
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

dataset = pd.read_csv("data/churn.csv")
dataset["charges"] = dataset["charges"].fillna(dataset["charges"].median())
dataset["cost_per_call"] = dataset["charges"] / dataset["calls"]
dataset = pd.get_dummies(dataset, columns=["plan"], dtype=float)

X = dataset.drop(columns=["churn"])
y = dataset["churn"]
X_train, X_test, y_train, y_test = train_test_split(X, y, test_size=0.2, random_state=0)

sc = StandardScaler()
train_scaled = sc.fit_transform(X_train)
test_scaled = sc.transform(X_test)

ann = tf.keras.models.Sequential()
ann.add(tf.keras.layers.Dense(units=6, activation="relu", input_shape=(train_scaled.shape[1],)))
ann.add(tf.keras.layers.Dense(units=6, activation="relu"))
ann.add(tf.keras.layers.Dense(units=1, activation="sigmoid"))
ann.compile(optimizer="adam", loss="binary_crossentropy", metrics=[tf.keras.metrics.AUC(name="auc")])

history = ann.fit(train_scaled, y_train, batch_size=32, epochs=1)
log = pd.DataFrame(history.history)
print(log[["loss", "auc"]].tail())

y_pred = ann.predict(test_scaled).flatten()
submission = pd.DataFrame({"id": X_test.index, "churn": (y_pred > 0.5).astype(int)})
submission.to_csv("submission.csv", index=False)

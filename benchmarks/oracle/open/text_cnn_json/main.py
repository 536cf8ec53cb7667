import json
from pathlib import Path

import keras
import pandas as pd

from model import text_cnn

hp = json.loads(Path("hparams.json").read_text())
intents = pd.read_json("data/intents.json")
texts = intents["text"].tolist()

vectorizer = keras.layers.TextVectorization(max_tokens=hp["max_tokens"], output_sequence_length=hp["sequence_length"])
vectorizer.adapt(texts)
x = vectorizer(texts)
y = intents["label"].to_numpy()

net = text_cnn(hp)
net.compile(optimizer="sgd", loss="sparse_categorical_crossentropy", metrics=["sparse_categorical_accuracy"])
net.fit(x, y, batch_size=hp["batch_size"], epochs=1)

probabilities = net.predict(vectorizer(["the music was great"]))
print("intent", probabilities.argmax(axis=1)[0])

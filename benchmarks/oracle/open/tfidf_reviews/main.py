import glob

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import LabelEncoder
from tensorflow import keras

documents = []
polarity = []
for folder in ("neg", "pos"):
    for path in sorted(glob.glob(f"data/reviews/{folder}/*.txt")):
        with open(path, encoding="utf-8") as handle:
            documents.append(handle.read())
        polarity.append(folder)

tfidf = TfidfVectorizer(max_features=30, ngram_range=(1, 2))
features = tfidf.fit_transform(documents).toarray()
encoder = LabelEncoder()
targets = keras.utils.to_categorical(encoder.fit_transform(polarity))

clf = keras.Sequential([
    keras.Input(shape=(features.shape[1],)),
    keras.layers.Dense(10, activation="relu"),
    keras.layers.Dropout(rate=0.4),
    keras.layers.Dense(2, activation="softmax"),
])
clf.compile(optimizer="nadam", loss=keras.losses.CategoricalCrossentropy(label_smoothing=0.1))
clf.fit(features, targets, epochs=1, batch_size=5)


def classify(review):
    row = tfidf.transform([review]).toarray()
    return encoder.inverse_transform(np.argmax(clf.predict(row), axis=1))[0]


print(classify("a long dull plot"))

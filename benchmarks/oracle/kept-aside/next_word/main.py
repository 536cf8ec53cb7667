import numpy as np
from tensorflow.keras.layers import GRU, Dense, Embedding
from tensorflow.keras.models import Sequential
from tensorflow.keras.preprocessing.sequence import pad_sequences
from tensorflow.keras.preprocessing.text import Tokenizer
from tensorflow.keras.utils import to_categorical

with open("data/corpus.txt") as f:
    lines = f.read().lower().splitlines()

tokenizer = Tokenizer()
tokenizer.fit_on_texts(lines)
total_words = len(tokenizer.word_index) + 1

prefixes = []
for ids in tokenizer.texts_to_sequences(lines):
    for end in range(2, len(ids) + 1):
        prefixes.append(ids[:end])

context = 5
prefixes = pad_sequences(prefixes, maxlen=context + 1, padding="pre")
xs = prefixes[:, :-1]
ys = to_categorical(prefixes[:, -1], num_classes=total_words)

model = Sequential([
    Embedding(total_words, 6),
    GRU(8),
    Dense(total_words, activation="softmax"),
])
model.compile(loss="categorical_crossentropy", optimizer="sgd")
model.fit(xs, ys, epochs=1, verbose=2)

text = "the film was"
for _ in range(3):
    window = pad_sequences(tokenizer.texts_to_sequences([text]), maxlen=context)
    best = np.argmax(model.predict(window, verbose=0), axis=-1)[0]
    text += " " + tokenizer.index_word.get(best, "?")
print(text)

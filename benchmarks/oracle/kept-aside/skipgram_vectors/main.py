import numpy as np
from keras import Input, Model
from keras.layers import Activation, Dot, Embedding, Reshape

sentences = [
    "the king rules the castle",
    "the queen rules the land",
    "a dog chases a cat",
    "a cat chases a mouse",
]
words = sorted({word for sentence in sentences for word in sentence.split()})
word2id = {word: i for i, word in enumerate(words)}
vocab_size = len(word2id)
embed_dim = 6

pairs, labels = [], []
for sentence in sentences:
    ids = [word2id[word] for word in sentence.split()]
    for centre, neighbour in zip(ids, ids[1:]):
        pairs += [[centre, neighbour], [centre, np.random.randint(vocab_size)]]
        labels += [1, 0]
pairs = np.array(pairs)
labels = np.array(labels)

target = Input(shape=(1,), dtype="int32")
context = Input(shape=(1,), dtype="int32")
target_vector = Reshape((embed_dim,))(Embedding(vocab_size, embed_dim, name="words")(target))
context_vector = Reshape((embed_dim,))(Embedding(vocab_size, embed_dim)(context))
score = Dot(axes=1)([target_vector, context_vector])
model = Model([target, context], Activation("sigmoid")(score))

model.compile(optimizer="adagrad", loss="binary_crossentropy")
for epoch in range(2):
    print(model.train_on_batch([pairs[:, 0], pairs[:, 1]], labels))

vectors = model.get_layer("words").get_weights()[0]
similarity = vectors @ vectors[word2id["king"]]
print([words[i] for i in np.argsort(-similarity)[:3]])

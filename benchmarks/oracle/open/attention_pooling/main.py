import tensorflow as tf
from tensorflow import keras
from tensorflow.keras import layers

VOCAB = 300
MAX_LEN = 16


class AttentionPooling(layers.Layer):
    def __init__(self, units, **kwargs):
        super().__init__(**kwargs)
        self.units = units

    def build(self, input_shape):
        self.W = self.add_weight(name="W", shape=(input_shape[-1], self.units), initializer="glorot_uniform")
        self.v = self.add_weight(name="v", shape=(self.units, 1), initializer="glorot_uniform")

    def call(self, states):
        scores = tf.matmul(tf.tanh(tf.matmul(states, self.W)), self.v)
        weights = tf.nn.softmax(scores, axis=1)
        return tf.reduce_sum(states * weights, axis=1)


(reviews, sentiment), _ = keras.datasets.imdb.load_data(num_words=VOCAB)
reviews = keras.utils.pad_sequences(reviews, maxlen=MAX_LEN, truncating="post")

tokens = keras.Input(shape=(MAX_LEN,), dtype="int32")
h = layers.Embedding(input_dim=VOCAB, output_dim=8)(tokens)
h = layers.SpatialDropout1D(0.1)(h)
h = layers.Bidirectional(layers.SimpleRNN(5, return_sequences=True))(h)
h = AttentionPooling(6)(h)
logit = layers.Dense(1)(h)

model = keras.Model(tokens, logit)
model.compile("sgd", keras.losses.BinaryCrossentropy(from_logits=True))
model.summary()
model.fit(reviews, sentiment, batch_size=40, epochs=1)

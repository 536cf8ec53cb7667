import numpy as np
from tensorflow import keras

num_encoder_tokens = 12
num_decoder_tokens = 15
latent_dim = 8
samples = 32

encoder_input_data = np.zeros((samples, 3, num_encoder_tokens), dtype="float32")
decoder_input_data = np.zeros((samples, 4, num_decoder_tokens), dtype="float32")
decoder_target_data = np.zeros((samples, 4, num_decoder_tokens), dtype="float32")
decoder_target_data[:, :, 0] = 1.0

encoder_inputs = keras.Input(shape=(None, num_encoder_tokens))
encoder = keras.layers.GRU(latent_dim, return_state=True)
encoder_outputs, state = encoder(encoder_inputs)

decoder_inputs = keras.Input(shape=(None, num_decoder_tokens))
decoder_rnn = keras.layers.SimpleRNN(latent_dim, return_sequences=True, return_state=True)
decoder_outputs, _ = decoder_rnn(decoder_inputs, initial_state=state)
decoder_dense = keras.layers.Dense(num_decoder_tokens, activation="softmax")
decoder_outputs = decoder_dense(decoder_outputs)

model = keras.Model([encoder_inputs, decoder_inputs], decoder_outputs)
model.compile(optimizer="sgd", loss="categorical_crossentropy")
model.fit([encoder_input_data, decoder_input_data], decoder_target_data, batch_size=16, epochs=1)

encoder_model = keras.Model(encoder_inputs, state)
thought = encoder_model(encoder_input_data[:1])
print(thought.shape)

import math

import numpy as np
from keras.layers import LSTM, Dense
from keras.models import Sequential
from sklearn.metrics import mean_squared_error
from sklearn.preprocessing import MinMaxScaler

# a random walk in place of closing prices
close = 100 + np.cumsum(np.random.normal(0, 1, 100))

sc = MinMaxScaler(feature_range=(0, 1))
scaled = sc.fit_transform(close.reshape(-1, 1))

time_step = 10
X = []
y = []
for i in range(time_step, len(scaled)):
    X.append(scaled[i - time_step:i, 0])
    y.append(scaled[i, 0])
X, y = np.array(X), np.array(y)
X = np.reshape(X, (X.shape[0], X.shape[1], 1))
X_train, X_test = X[:64], X[64:]
y_train, y_test = y[:64], y[64:]

regressor = Sequential()
regressor.add(LSTM(units=6, return_sequences=True, input_shape=(time_step, 1)))
regressor.add(LSTM(units=4))
regressor.add(Dense(units=1))
regressor.compile(optimizer="sgd", loss="mean_squared_error")
regressor.fit(X_train, y_train, epochs=1, batch_size=32)

predicted = sc.inverse_transform(regressor(X_test).numpy())
actual = sc.inverse_transform(y_test.reshape(-1, 1))
print("RMSE:", math.sqrt(mean_squared_error(actual, predicted)))

import configparser

import tensorflow as tf

ini = configparser.ConfigParser()
ini.read("settings.ini")
FEATURES = ["rooms", "area", "age", "distance"]


def pack(columns, price):
    return tf.stack([columns[name] for name in FEATURES], axis=1), price


batches = tf.data.experimental.make_csv_dataset(
    ini["data"]["file"],
    batch_size=ini.getint("data", "batch_size"),
    label_name=ini["data"]["target"],
    num_epochs=1,
    shuffle=False,
).map(pack)

model = tf.keras.Sequential([
    tf.keras.Input(shape=(len(FEATURES),)),
    tf.keras.layers.Dense(
        ini.getint("network", "hidden"),
        activation=ini.get("network", "activation"),
        kernel_regularizer=tf.keras.regularizers.L2(ini.getfloat("network", "l2")),
    ),
    tf.keras.layers.Dense(1),
])
model.compile(
    optimizer=tf.keras.optimizers.RMSprop(ini.getfloat("training", "learning_rate")),
    loss="mae",
    metrics=[tf.keras.metrics.RootMeanSquaredError()],
)
model.fit(batches, epochs=ini.getint("training", "epochs"), callbacks=[tf.keras.callbacks.CSVLogger("log.csv")])

flat = tf.constant([[3.0, 5.5, 2.0, 1.5]])
print("estimated price:", model(flat).numpy().item())

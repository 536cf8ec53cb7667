image_size: 24
channels: 3
batch_size: 10
classes: [daisy, rose, tulip]
augment:
  flip: horizontal
  rotation: 0.1
conv_filters: [4, 8]
learning_rate: 0.001

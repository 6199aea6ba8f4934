# A slim YOLO classifier for 64 × 64 crops. The reader and the joker model each set their own nc.
nc: 1
activation: torch.nn.ReLU()
backbone:
  - [-1, 1, Conv, [16, 3, 2]]
  - [-1, 1, Conv, [32, 3, 2]]
  - [-1, 1, Bottleneck, [32]]
  - [-1, 1, Conv, [64, 3, 2]]
  - [-1, 1, Bottleneck, [64]]
  - [-1, 1, Conv, [96, 3, 2]]
  - [-1, 1, Bottleneck, [96]]
  - [-1, 1, Conv, [48, 1, 1]]
  # Covers the whole 4 × 4 map instead of averaging it, because where things lie is part of the answer.
  - [-1, 1, Conv, [192, 4, 1, 0]]
head:
  - [-1, 1, Classify, [nc]]

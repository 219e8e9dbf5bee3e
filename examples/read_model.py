"""Reads a trained model with safetensors: python examples/read_model.py model.safetensors"""

import json
import sys

from safetensors import safe_open

with safe_open(sys.argv[1], "numpy") as file:
    network = json.loads(file.metadata()["network"])
    physics = json.loads(file.metadata()["physics"])
    weights = {name: file.get_tensor(name) for name in file.offset_keys()}

print(f"{network['kind']} network for the {physics[0]['model']['kind']} alloy")
print(f"{sum(weight.size for weight in weights.values())} parameters in {len(weights)} tensors")

"""Loads a data set with The Well, for PyTorch: python examples/load_well.py my_data"""

import sys

from the_well.data import WellDataset
from the_well.data.normalization import ZScoreNormalization

data = WellDataset(
    path=sys.argv[1],
    well_split_name="train",
    n_steps_input=2,
    use_normalization=True,
    normalization_type=ZScoreNormalization,
)
sample = data[0]  # Its fields are [time, x, y, field].
print(f"{len(data)} windows: {tuple(sample['input_fields'].shape)} -> {tuple(sample['output_fields'].shape)}")

# What the tests and linters need beyond ../environment.yml. `bootstrap test` adds it to .prefix.
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - pip
  - numpy=2.5
  - h5py=3.16
  - pyyaml=6
  - jsonschema=4
  - pytest=9.1
  - pytorch=2.14=cpu_mkl*
  - safetensors
  - firefox=157
  - gtk3=3.24
  - geckodriver=0.37
  - selenium=4.51
  - clang-tools=22.1
  - clang-22=22.1
  - shellcheck=0.11
  - ruff=0.16
  - mypy=1.20
  - einops=0.8
  - tqdm=4
  - scipy=1.18
  - pillow=12

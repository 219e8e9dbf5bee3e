# Simulations on CPU nodes, and training with one rank for each GPU. Run the self-test of docs/gpu.md first.
partition: compute
account: my-project
modules: [gcc, openmpi, hdf5]
launcher: [srun, --mpi=pmix]
cores_per_node: 128
memory_per_core: 2G
time: "4:00:00"
max_array: 100
max_running: 20
max_jobs: 500
stages:
  train:
    partition: gpu
    modules: [gcc, openmpi, hdf5, cuda]
    cores_per_node: 64
    gpus_per_node: 4
    time: "12:00:00"
    options: [--qos=gpu]
  report: {time: 30, memory_per_core: 16G}

# A cluster of CPU nodes. Copy this file, and put in your site's names and limits.
partition: compute
account: my-project
modules: [gcc, openmpi, hdf5]
launcher: [srun, --mpi=pmix]
cores_per_node: 128
cores_per_pack: 32
memory_per_core: 2G
time: "4:00:00"
max_array: 100
max_jobs: 500
stages:
  train: {time: "12:00:00", memory_per_core: 4G}
  report: {time: 30, memory_per_core: 16G}

# The private cluster that slurm/test-cluster starts, with bootstrap's OpenMPI.
launcher: [srun, --mpi=pmix]
cores_per_pack: 2
pack_seconds: 0   # Spread even a tiny campaign over both nodes.
environment:
  PHASECAST_DEVICE: cpu   # Its GPUs are only names.
  # UCX joins the two nodes over loopback. OpenMPI's own TCP transport would listen on every address.
  OMPI_MCA_pml: ucx
  OMPI_MCA_btl: self
  OMPI_MCA_opal_common_ucx_tls: any
  OMPI_MCA_opal_common_ucx_devices: any
  OMPI_MCA_mpi_yield_when_idle: 1
  UCX_TLS: self,posix,tcp
  UCX_NET_DEVICES: lo
  UCX_MEM_EVENTS: "no"

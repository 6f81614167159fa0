# Finds: spin-lock, printf-hang
# The work-items of a group wait for a lock that another of them holds.
name: spin_lock
carrier: de10-standard
workload:
  sources: [fault.cl]
  kernels:
    - {name: add_up, global_size: [4096], local_size: [128]}

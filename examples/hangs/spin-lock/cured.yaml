# Finds: nothing
# One atomic call does the update, so no work-item waits for another.
name: spin_lock
carrier: de10-standard
workload:
  sources: [cured.cl]
  kernels:
    - {name: add_up, global_size: [4096], local_size: [128]}

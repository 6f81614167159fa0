# Finds: nothing
# With a padded buffer, the launch is legal and the kernel needs no guard.
name: odd_size
carrier: de10-standard
workload:
  sources: [cured.cl]
  kernels:
    - {name: darken, global_size: [1024], local_size: [64]}

# Finds: ndrange-guard
# With the global size rounded up the launch is legal, but the last group splits at the guard.
name: odd_size
carrier: de10-standard
workload:
  sources: [fault.cl]
  kernels:
    - {name: darken, args: {pixels: 999}, global_size: [1024], local_size: [64]}

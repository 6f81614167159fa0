# Finds: work-size
# The host passes the number of pixels as the global size, and 999 is no multiple of 64.
name: odd_size
carrier: de10-standard
workload:
  sources: [fault.cl]
  kernels:
    - {name: darken, args: {pixels: 999}, global_size: [999], local_size: [64]}

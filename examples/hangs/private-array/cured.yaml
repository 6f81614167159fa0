# Finds: nothing
# The kernel holds one line at a time.
name: private_array
carrier: de10-standard
workload:
  sdk: "18.0"
  sources: [cured.cl]
  kernels:
    - {name: mirror}

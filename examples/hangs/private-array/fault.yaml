# Finds: kernel-memory
# The frame takes 8 MiB: more than the chip has, and more than this SDK's emulator survives.
name: private_array
carrier: de10-standard
workload:
  sdk: "18.0"
  sources: [fault.cl]
  kernels:
    - {name: mirror}

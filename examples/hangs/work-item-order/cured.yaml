# Finds: nothing
# `gather` reads a column at a time, the order in which the work-items write.
name: work_item_order
carrier: de10-standard
workload:
  sdk: "18.1"
  sources: [cured.cl]
  kernels:
    - {name: scatter, global_size: [2], local_size: [2]}
    - {name: gather}
    - {name: average}
    - {name: limit}

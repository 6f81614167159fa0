# Finds: deadlock-depth
# `gather` drains one row at a time, but the work-items of `scatter` write one column at a time.
name: work_item_order
carrier: de10-standard
workload:
  sdk: "18.1"
  sources: [fault.cl]
  kernels:
    - {name: scatter, global_size: [2], local_size: [2]}
    - {name: gather}
    - {name: average}
    - {name: limit}

name: de10_standard_dcc
description: Packed capture; two lanes at 150 MSPS, four samples of each to a beat
carrier: de10-standard
cards:
  dcc: {card: dcc-hsmc, connector: hsmc}
clocks:
  sample: 150 MHz
channels:
  - id: adc_in
    from: [dcc.adc_a, dcc.adc_b]
    clock: sample
    width: 128
    coding: twos-complement
    fifo: {depth: 4096}
workload:
  kernels:
    - {name: capture, reads: [adc_in], block: 16384, launches: 100, gap: 100 us}

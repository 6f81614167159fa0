# Finds: deadlock, blocking-read
# The tuner sends 100 words and no more, so launch 101 waits for ever and the ADC FIFO fills.
name: dried_up_control
carrier: de10-standard
cards:
  ada: {card: thdb-ada-hsmc, connector: hsmc}
clocks:
  sample: 50 MHz
channels:
  - {id: samples, from: [ada.adc_a, ada.adc_b], clock: sample, width: 32, fifo: {depth: 8192}}
  - {id: tuner, from: external, clock: sample, width: 32, fifo: {depth: 16}}
workload:
  sdk: "18.1"
  sources: [fault.cl]
  streams:
    tuner: {stop_after: 100, can_wait: true}
  kernels:
    - {name: capture, args: {count: 32768}, launches: 500, gap: 100 us}

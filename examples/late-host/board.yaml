# Finds: error fifo-overflow
# The capture's blocks are too short to make up for the host's pauses, so its FIFO fills launch by launch.
name: late_host
carrier: de10-standard
cards:
  ada: {card: thdb-ada-hsmc, connector: hsmc}
clocks:
  adc: 65 MHz
  dac: 100 MHz
channels:
  - {id: adc_in, from: [ada.adc_a, ada.adc_b], clock: adc, width: 32, fifo: {depth: 4096}}
  - {id: dac_out, to: [ada.dac_a, ada.dac_b], clock: dac, width: 64, fifo: {depth: 4096}}
workload:
  kernel_clock: 120 MHz
  kernels:
    - {name: capture, reads: [adc_in], block: 6900, launches: 16, gap: 50 us}
    - {name: playback, writes: [dac_out], block: 12000, launches: 8, gap: 60 us}

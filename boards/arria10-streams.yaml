name: arria10_streams
description: External streams; a 256-bit link in and out, and a slow control word
carrier: arria10-gx-devkit
clocks:
  link: {frequency: 100 MHz, source: external}
channels:
  - {id: rx, from: external, clock: link, width: 256, fifo: {depth: 8192}}
  - {id: tx, to: external, clock: link, width: 256, fifo: {depth: 512}}
  - {id: control, from: external, clock: link, width: 32, fifo: {depth: 16}}
workload:
  streams:
    tx: {can_wait: true}
    control: {rate: 1 kHz, can_wait: true}
  kernels:
    - {name: receive, reads: [rx], block: 65536, launches: 100, gap: 50 us}
    - {name: send, writes: [tx], block: 65536, launches: 100, gap: 50 us}
    - {name: obey, reads: [control], block: 50}

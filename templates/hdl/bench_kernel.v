// A traffic pattern. In each iteration it makes CALLS blocking calls in order, and then works for II cycles.
module bench_kernel #(
    parameter        CALLS       = 1,
    parameter [63:0] BLOCK       = 1,
    parameter [63:0] LAUNCHES    = 1,
    parameter [63:0] II          = 1,
    parameter [63:0] GAP         = 0,  // cycles
    parameter [63:0] STALL_FOR   = 0,
    parameter [63:0] STALL_EVERY = 1,
    parameter        FIRST       = 1   // it has its queue at the start
) (
    input  wire             clk,
    input  wire             reset,
    input  wire             start,    // launch on the next edge
    input  wire [CALLS-1:0] able,     // the board's half of each handshake
    output wire [CALLS-1:0] offer,    // the kernel's half
    output wire             handoff,  // the queue may launch on the next edge
    output wire             more,     // there are launches to come
    output reg              finished
);
  reg running, first_stall_past;
  reg [63:0] launches, left, rest, pause, phase;
  reg [CALLS-1:0] made;

  // A relaunch opens with a stall. The first launch has its first after STALL_EVERY cycles.
  wire wraps = phase + 1 == STALL_EVERY;
  wire [63:0] next_phase = wraps ? 0 : phase + 1;
  /* verilator lint_off UNSIGNED */
  wire stalled = first_stall_past && phase < STALL_FOR;
  wire stalled_next = (first_stall_past || wraps) && next_phase < STALL_FOR;
  /* verilator lint_on UNSIGNED */

  wire working = running && !stalled;
  wire [CALLS-1:0] through = made | able;
  wire calling = working && rest == 0 && left != 0;
  genvar n;
  generate
    for (n = 0; n < CALLS; n = n + 1) begin : call
      assign offer[n] = calling && !made[n] && &(through | {CALLS{1'b1}} << n);
    end
  endgenerate

  wire completes = calling && &through;
  wire [63:0] next_left = completes ? left - 1 : left;
  wire [63:0] next_rest = completes ? II - 1 : working && rest != 0 ? rest - 1 : rest;
  wire ends = running && next_left == 0 && next_rest == 0 && !stalled_next;

  assign more    = launches != LAUNCHES;
  assign handoff = GAP == 0 ? ends : pause == 1;

  always @(posedge clk or posedge reset)
    if (reset) begin
      running          <= FIRST != 0;
      launches         <= FIRST != 0 ? 1 : 0;
      left             <= BLOCK;
      first_stall_past <= 1'b0;
      finished         <= 1'b0;
      {rest, pause, phase, made} <= 0;
    end else begin
      left  <= next_left;
      rest  <= next_rest;
      made  <= completes ? 0 : made | offer & able;
      pause <= ends ? GAP : pause != 0 ? pause - 1 : 0;
      phase <= next_phase;
      if (wraps) first_stall_past <= 1'b1;
      if (ends) running <= 1'b0;
      if (ends && !more) finished <= 1'b1;
      if (start) begin
        running          <= 1'b1;
        launches         <= launches + 1;
        left             <= BLOCK;
        phase            <= 0;
        first_stall_past <= launches != 0;
      end
    end
endmodule
